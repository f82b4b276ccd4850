#include "pke.h"

#include "coins.h"
#include "fips202.h"

int pke_keypair(uint8_t *pk, uint8_t *sk) {
    uint8_t raw_seed[SEED_BYTES], secret_seed[SEED_BYTES];

    if (draw_coins(raw_seed, SEED_BYTES) != 0 || draw_coins(secret_seed, SEED_BYTES) != 0) {
        return -1;
    }
    /* Hashed, so that the public key shows no raw output of the random source. */
    shake128(pk + PK_MATRIX_SEED, SEED_BYTES, raw_seed, SEED_BYTES);
    make_key_vectors(pk, sk, pk + PK_MATRIX_SEED, secret_seed);
    return 0;
}

static CT_NOINLINE void encrypt_to(ciphertext_output *out, const uint8_t *message,
                                   const uint8_t *coins, const uint8_t *pk, matrix_source *matrix) {
    secret_vector s;

    secret_sample(&s, matrix, coins);
    matrix_product(out, matrix, &s);
    hide_message(out, pk, &s, message);
}

void pke_encrypt(uint8_t *ct, const uint8_t *message, const uint8_t *coins, const uint8_t *pk,
                 matrix_source *matrix) {
    ciphertext_output out = {NULL, NULL, 0};
    out.written = ct;
    encrypt_to(&out, message, coins, pk, matrix);
}

uint32_t pke_encrypt_differs(const uint8_t *ct, const uint8_t *message, const uint8_t *coins,
                             const uint8_t *pk, matrix_source *matrix) {
    ciphertext_output out = {NULL, ct, 0};
    encrypt_to(&out, message, coins, pk, matrix);
    return out.difference;
}

void pke_decrypt(uint8_t *message, const uint8_t *ct, const uint8_t *sk) {
    secret_vector s;

    secret_unpack(&s, sk);
    recover_message(message, ct, &s);
}
