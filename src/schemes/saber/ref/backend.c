/* Saber's steps in portable C, with schoolbook multiplication modulo 2^16. */
#include "backend.h"

#include "bits.h"
/* sum += a b modulo x^n + 1. Products are formed in 32 bits: two uint16_t would overflow int. */
static void multiply_add(poly *restrict sum, const poly *a, const poly *b) {
    uint16_t wrapped[2 * SABER_N]; /* -b then b, so that x^i b starts at n - i */

    for (size_t i = 0; i < SABER_N; i++) {
        wrapped[i] = (uint16_t)(0U - b->coefficients[i]);
        wrapped[SABER_N + i] = b->coefficients[i];
    }
    for (size_t i = 0; i < SABER_N; i++) {
        uint32_t factor = a->coefficients[i];
        for (size_t j = 0; j < SABER_N; j++) {
            sum->coefficients[j] += (uint16_t)(factor * wrapped[SABER_N - i + j]);
        }
    }
}

static void squeeze_poly(poly *out, shake128incctx *xof, unsigned bits) {
    uint8_t bytes[POLY_BYTES(SABER_Q_BITS)];

    shake128_inc_squeeze(bytes, POLY_BYTES(bits), xof);
    bits_unpack(out->coefficients, bytes, SABER_N, bits);
}

/* Packs the top `kept` of the low `bits` of each coefficient, after adding `offset`. */
static void pack_top_bits(uint8_t *out, poly *a, unsigned offset, unsigned bits, unsigned kept) {
    for (size_t i = 0; i < SABER_N; i++) {
        a->coefficients[i] = (uint16_t)((a->coefficients[i] + offset) >> (bits - kept));
    }
    bits_pack(out, a->coefficients, SABER_N, kept);
}

/* <vector, s> - (p / 2^bits) subtrahend, where both are packed. */
static void inner_product_minus(poly *out, const uint8_t *vector, const secret_vector *s,
                                const uint8_t *subtrahend, unsigned bits) {
    poly entry;

    bits_unpack(entry.coefficients, subtrahend, SABER_N, bits);
    for (size_t i = 0; i < SABER_N; i++) {
        out->coefficients[i] =
            (uint16_t)(0U - ((uint32_t)entry.coefficients[i] << (SABER_P_BITS - bits)));
    }
    for (size_t i = 0; i < SABER_RANK; i++) {
        bits_unpack(entry.coefficients, vector + i * POLY_BYTES(SABER_P_BITS), SABER_N,
                    SABER_P_BITS);
        multiply_add(out, &entry, &s->entries[i]);
    }
}

/* The number of ones in the low half of SABER_MU bits, less that in the high half. */
static uint16_t binomial(uint32_t bits) {
    uint32_t difference = 0;
    for (unsigned k = 0; k < SABER_MU / 2; k++) {
        difference += ((bits >> k) & 1) - ((bits >> (SABER_MU / 2 + k)) & 1);
    }
    return (uint16_t)difference;
}

void secret_sample(secret_vector *s, matrix_source *matrix, const uint8_t *seed) {
    shake128incctx xof;

    (void)matrix;
    xof_start(&xof, seed);
    for (size_t i = 0; i < SABER_RANK; i++) {
        poly *entry = &s->entries[i];
        squeeze_poly(entry, &xof, SABER_MU);
        for (size_t j = 0; j < SABER_N; j++) {
            entry->coefficients[j] = binomial(entry->coefficients[j]);
        }
    }
    shake128_inc_ctx_release(&xof);
}

void secret_unpack(secret_vector *s, const uint8_t *packed) {
    for (size_t i = 0; i < SABER_RANK; i++) {
        bits_unpack(s->entries[i].coefficients, packed + i * POLY_BYTES(SABER_Q_BITS), SABER_N,
                    SABER_Q_BITS);
    }
}

void make_key_vectors(uint8_t *b, uint8_t *s, const uint8_t *matrix_seed,
                      const uint8_t *secret_seed) {
    secret_vector secret;
    poly sums[SABER_RANK] = {{{0}}}, entry;
    shake128incctx xof;

    secret_sample(&secret, NULL, secret_seed);
    xof_start(&xof, matrix_seed);
    for (size_t row = 0; row < SABER_RANK; row++) {
        for (size_t column = 0; column < SABER_RANK; column++) {
            squeeze_poly(&entry, &xof, SABER_Q_BITS);
            multiply_add(&sums[column], &entry, &secret.entries[row]);
        }
    }
    shake128_inc_ctx_release(&xof);
    for (size_t i = 0; i < SABER_RANK; i++) {
        pack_top_bits(b + i * POLY_BYTES(SABER_P_BITS), &sums[i], ROUNDING, SABER_Q_BITS,
                      SABER_P_BITS);
        bits_pack(s + i * POLY_BYTES(SABER_Q_BITS), secret.entries[i].coefficients, SABER_N,
                  SABER_Q_BITS);
    }
}

void matrix_product(ciphertext_output *out, matrix_source *matrix, const secret_vector *s) {
    shake128incctx xof;

    xof_start(&xof, matrix->seed);
    for (size_t row = 0; row < SABER_RANK; row++) {
        poly sum = {{0}}, entry;
        uint8_t packed[POLY_BYTES(SABER_P_BITS)];
        for (size_t column = 0; column < SABER_RANK; column++) {
            squeeze_poly(&entry, &xof, SABER_Q_BITS);
            multiply_add(&sum, &entry, &s->entries[column]);
        }
        pack_top_bits(packed, &sum, ROUNDING, SABER_Q_BITS, SABER_P_BITS);
        output_put(out, row * sizeof packed, packed, sizeof packed);
    }
    shake128_inc_ctx_release(&xof);
}

void hide_message(ciphertext_output *out, const uint8_t *b, const secret_vector *s,
                  const uint8_t *message) {
    poly hidden;
    uint8_t packed[POLY_BYTES(SABER_T_BITS)];

    inner_product_minus(&hidden, b, s, message, 1);
    pack_top_bits(packed, &hidden, ROUNDING, SABER_P_BITS, SABER_T_BITS);
    output_put(out, CT_HIDDEN_MESSAGE, packed, sizeof packed);
}

void recover_message(uint8_t *message, const uint8_t *ct, const secret_vector *s) {
    poly noisy;

    inner_product_minus(&noisy, ct, s, ct + CT_HIDDEN_MESSAGE, SABER_T_BITS);
    pack_top_bits(message, &noisy, DECODING, SABER_P_BITS, 1);
}
