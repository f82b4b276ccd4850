/* ML-KEM: the Fujisaki-Okamoto transform of FIPS 203, with the checks that it asks of both keys. */
#include "kem.h"

#include <string.h>

#include "coins.h"
#include "internal.h"

/* Each pair is hashed as one string. */
typedef struct {
    uint8_t message[SEED_BYTES], pk_hash[SEED_BYTES];
} hash_input;

typedef struct {
    uint8_t key[SEED_BYTES], coins[SEED_BYTES];
} derived_secrets;

void keygen_internal(uint8_t *pk, uint8_t *sk, const uint8_t *seed) {
    uint8_t d[SEED_BYTES], z[SEED_BYTES];

    memcpy(d, seed, SEED_BYTES);
    memcpy(z, seed + SEED_BYTES, SEED_BYTES);
    pke_keypair(pk, sk, d);
    memmove(sk + SK_PK, pk, PK_BYTES);
    sha3_256(sk + SK_PK_HASH, pk, PK_BYTES);
    memcpy(sk + SK_REJECTION_KEY, z, SEED_BYTES);
}

/* Encrypts the message under the coins that it and the hash of pk give. That hash is on the queue,
 * or is already there. Returns what pke_encrypt does. */
static inline uint32_t encrypt(ciphertext_output *out, derived_secrets *derived,
                               const hash_input *input, const uint8_t *pk, hash_queue *queue) {
    matrix_source matrix;

    matrix_start(&matrix, queue, pk + PK_MATRIX_SEED, 1);
    queue_wait(queue, input->pk_hash);
    sha3_512((uint8_t *)derived, (const uint8_t *)input, sizeof *input);
    return pke_encrypt(out, input->message, derived->coins, pk, &matrix);
}

int encaps_internal(uint8_t *ct, uint8_t *ss, const uint8_t *pk, const uint8_t *message) {
    ciphertext_output out = {NULL, NULL, 0};
    hash_queue queue;
    hash_input input;
    derived_secrets derived;

    out.written = ct;
    memcpy(input.message, message, SEED_BYTES);
    queue_init(&queue);
    queue_sha3_256(&queue, input.pk_hash, pk, PK_BYTES);
    uint32_t malformed = encrypt(&out, &derived, &input, pk, &queue);
    memcpy(ss, derived.key, SEED_BYTES);
    ct_declassify(&malformed, sizeof malformed); /* it follows from the public key */
    return malformed ? -1 : 0;
}

int decaps_internal(uint8_t *ss, const uint8_t *ct, const uint8_t *sk, int check_key) {
    ciphertext_output again = {NULL, ct, 0};
    rejection_job rejection;
    hash_queue queue;
    hash_input input;
    derived_secrets derived;

    queue_init(&queue);
    rejection_start(&rejection, &queue, sk + SK_REJECTION_KEY, ct);
    pke_decrypt(input.message, ct, sk);
    if (check_key) {
        queue_sha3_256(&queue, input.pk_hash, sk + SK_PK, PK_BYTES);
    } else {
        memcpy(input.pk_hash, sk + SK_PK_HASH, SEED_BYTES);
    }
    (void)encrypt(&again, &derived, &input, sk + SK_PK, &queue);
    queue_wait(&queue, rejection.key);
    ct_copy_if(derived.key, rejection.key, SEED_BYTES, again.difference);

    uint32_t malformed = ct_difference(input.pk_hash, sk + SK_PK_HASH, SEED_BYTES);
    memcpy(ss, derived.key, SEED_BYTES);
    ct_declassify(&malformed, sizeof malformed); /* the public key and its hash are public */
    return malformed ? -1 : 0;
}

/* ML-KEM.KeyGen (algorithm 19). The seed waits in sk, which is then written over it. */
int kem_keypair(uint8_t *pk, uint8_t *sk) {
    if (draw_coins(sk, 2 * SEED_BYTES) != 0) {
        return -1;
    }
    keygen_internal(pk, sk, sk);
    return 0;
}

/* ML-KEM.Encaps (algorithm 20). */
int kem_encapsulate(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    uint8_t message[SEED_BYTES];

    return draw_coins(message, SEED_BYTES) != 0 ? -1 : encaps_internal(ct, ss, pk, message);
}

/* ML-KEM.Decaps (algorithm 21). */
int kem_decapsulate(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    return decaps_internal(ss, ct, sk, 1);
}
