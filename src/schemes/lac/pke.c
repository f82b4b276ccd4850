#include "pke.h"

#include <string.h>

#include "backend.h"
#include "sample.h"

/* b = a s + e */
void pke_keypair(uint8_t *pk, uint8_t *sk, const uint8_t *seed) {
    uint8_t seeds[SPLIT_SEEDS][SEED_BYTES];
    short_poly noise;
    short_operand s;

    split_seed(seeds, seed);
    memcpy(pk, seeds[0], SEED_BYTES);
    sample_positions(sk, seeds[1]);
    short_from_positions(&noise, sk);
    prepare_operand(&s, &noise);

    sample_short(&noise, seeds[2]);
    sample_uniform(pk + PK_B, pk);
    multiply_add(pk + PK_B, pk + PK_B, &s, &noise);
}

/* c1 = a r + e1, and c2 = b r + e2 + the codeword */
void pke_encrypt(uint8_t *ct, const uint8_t *message, const uint8_t *coins, const uint8_t *pk) {
    uint8_t seeds[SPLIT_SEEDS][SEED_BYTES], codeword[CODE_BYTES];
    short_poly noise;
    short_operand r;

    split_seed(seeds, coins);
    sample_short(&noise, seeds[0]);
    prepare_operand(&r, &noise);

    sample_short(&noise, seeds[1]);
    sample_uniform(ct, pk);
    multiply_add(ct, ct, &r, &noise);

    memcpy(codeword, message, LAC_MESSAGE_BYTES);
    bch_parity(codeword + LAC_MESSAGE_BYTES, message);
    sample_short(&noise, seeds[2]);
    hide_codeword(ct + CT_C2, pk + PK_B, &r, &noise, codeword);
}

void pke_decrypt(uint8_t *message, const uint8_t *ct, const uint8_t *sk) {
    uint8_t codeword[CODE_BYTES];
    short_poly secret;
    short_operand s;

    short_from_positions(&secret, sk);
    prepare_operand(&s, &secret);
    recover_codeword(codeword, ct, &s);
    bch_decode(message, codeword);
}
