/* ML-KEM, with the checks that FIPS 203 asks of both keys. */
#include "kem.h"

#include <string.h>

#include "coins.h"
#include "pke.h"

/* Each pair is hashed as one string. */
typedef struct {
    uint8_t message[SEED_BYTES], pk_hash[SEED_BYTES];
} hash_input;

typedef struct {
    uint8_t key[SEED_BYTES], coins[SEED_BYTES];
} derived_secrets;

int kem_keypair(uint8_t *pk, uint8_t *sk) {
    uint8_t seeds[2 * SEED_BYTES];

    if (draw_coins(seeds, sizeof seeds) != 0) {
        return -1;
    }
    pke_keypair(pk, sk, seeds);
    memcpy(sk + SK_PK, pk, PK_BYTES);
    sha3_256(sk + SK_PK_HASH, pk, PK_BYTES);
    memcpy(sk + SK_REJECTION_KEY, seeds + SEED_BYTES, SEED_BYTES);
    return 0;
}

/* Hashes pk beside the matrix, and encrypts the message under the coins that the two give. */
static uint32_t encrypt(uint8_t *ct, derived_secrets *derived, hash_input *input, const uint8_t *pk,
                        hash_queue *queue) {
    matrix_streams matrix;

    queue_sha3_256(queue, input->pk_hash, pk, PK_BYTES);
    matrix_start(&matrix, queue, pk + PK_MATRIX_SEED, 1);
    queue_wait(queue, input->pk_hash);
    sha3_512((uint8_t *)derived, (const uint8_t *)input, sizeof *input);
    return pke_encrypt(ct, input->message, derived->coins, pk, &matrix, queue);
}

int kem_encapsulate(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    hash_queue queue;
    hash_input input;
    derived_secrets derived;

    if (draw_coins(input.message, SEED_BYTES) != 0) {
        return -1;
    }
    queue_init(&queue);
    uint32_t malformed = encrypt(ct, &derived, &input, pk, &queue);
    memcpy(ss, derived.key, SEED_BYTES);
    ct_declassify(&malformed, sizeof malformed); /* it follows from the public key */
    return malformed ? -1 : 0;
}

int kem_decapsulate(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    uint8_t rejected[SEED_BYTES + CT_BYTES], rejection_key[SEED_BYTES], again[CT_BYTES];
    hash_queue queue;
    hash_input input;
    derived_secrets derived;

    memcpy(rejected, sk + SK_REJECTION_KEY, SEED_BYTES);
    memcpy(rejected + SEED_BYTES, ct, CT_BYTES);
    queue_init(&queue);
    queue_shake256(&queue, rejection_key, SEED_BYTES, rejected, sizeof rejected);
    pke_decrypt(input.message, ct, sk);
    (void)encrypt(again, &derived, &input, sk + SK_PK, &queue);
    queue_wait(&queue, rejection_key);
    ct_copy_if(derived.key, rejection_key, SEED_BYTES, ct_difference(again, ct, CT_BYTES));

    uint32_t malformed = ct_difference(input.pk_hash, sk + SK_PK_HASH, SEED_BYTES);
    memcpy(ss, derived.key, SEED_BYTES);
    ct_declassify(&malformed, sizeof malformed); /* the public key and its hash are public */
    return malformed ? -1 : 0;
}
