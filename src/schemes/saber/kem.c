/* Round-3 Saber: the Fujisaki-Okamoto transform, with implicit rejection. */
#include "kem.h"

#include <string.h>

#include "coins.h"
#include "fips202.h"
#include "pke.h"
#include "sizes.h"

/* Each pair is hashed as one string. */
typedef struct {
    uint8_t message[SEED_BYTES], pk_hash[SEED_BYTES];
} hash_input;

typedef struct {
    uint8_t key[SEED_BYTES], coins[SEED_BYTES];
} derived_secrets;

static void derive(derived_secrets *derived, const hash_input *input, hash_queue *queue) {
    queue_sha3_512(queue, (uint8_t *)derived, (const uint8_t *)input, sizeof *input);
    queue_wait(queue, (uint8_t *)derived);
}

/* ss = H(key, H(ct)). The coins are spent, so H(ct) takes their place. */
static void bind_to_ciphertext(uint8_t *ss, derived_secrets *derived, const uint8_t *ct_hash) {
    memcpy(derived->coins, ct_hash, SEED_BYTES);
    sha3_256(ss, (const uint8_t *)derived, sizeof *derived);
}

int kem_keypair(uint8_t *pk, uint8_t *sk) {
    if (pke_keypair(pk, sk) != 0) {
        return -1;
    }
    memcpy(sk + SK_PK, pk, PK_BYTES);
    sha3_256(sk + SK_PK_HASH, pk, PK_BYTES);
    return draw_coins(sk + SK_REJECTION_KEY, SEED_BYTES);
}

int kem_encapsulate(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    uint8_t raw_message[SEED_BYTES], ct_hash[SEED_BYTES];
    hash_input input;
    derived_secrets derived;
    hash_queue queue;
    matrix_source matrix;

    if (draw_coins(raw_message, SEED_BYTES) != 0) {
        return -1;
    }
    queue_init(&queue);
    matrix_start(&matrix, &queue, pk + PK_MATRIX_SEED);
    queue_sha3_256(&queue, input.message, raw_message, SEED_BYTES);
    queue_sha3_256(&queue, input.pk_hash, pk, PK_BYTES);
    queue_wait(&queue, input.message);
    queue_wait(&queue, input.pk_hash);
    derive(&derived, &input, &queue);
    pke_encrypt(ct, input.message, derived.coins, pk, &matrix);
    sha3_256(ct_hash, ct, CT_BYTES);
    bind_to_ciphertext(ss, &derived, ct_hash);
    return 0;
}

int kem_decapsulate(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    uint8_t ct_hash[SEED_BYTES];
    hash_input input;
    derived_secrets derived;
    hash_queue queue;
    matrix_source matrix;

    queue_init(&queue);
    matrix_start(&matrix, &queue, sk + SK_PK + PK_MATRIX_SEED);
    queue_sha3_256(&queue, ct_hash, ct, CT_BYTES);
    pke_decrypt(input.message, ct, sk);
    memcpy(input.pk_hash, sk + SK_PK_HASH, SEED_BYTES);
    derive(&derived, &input, &queue);

    uint32_t forged = pke_encrypt_differs(ct, input.message, derived.coins, sk + SK_PK, &matrix);
    ct_copy_if(derived.key, sk + SK_REJECTION_KEY, SEED_BYTES, forged);
    queue_wait(&queue, ct_hash);
    bind_to_ciphertext(ss, &derived, ct_hash);
    return 0;
}
