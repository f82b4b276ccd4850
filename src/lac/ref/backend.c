/* LAC's steps in portable C, with schoolbook multiplication. */
#include "backend.h"

#include "bch_sliced.h"
#include "shuffle_masked.h"

/* x mod q, without a division. Needs |x| < 2^17, which holds a product: 255 WEIGHT at most. */
static uint8_t canonical(int32_t x) {
    const uint64_t reciprocal = (UINT64_C(1) << 32) / LAC_Q + 1; /* exact below 2^24 */
    uint32_t positive = (uint32_t)(x + (LAC_Q << 10));
    return (uint8_t)(positive - LAC_Q * (uint32_t)(positive * reciprocal >> 32));
}

void prepare_operand(short_operand *out, const short_poly *s) {
    for (size_t i = 0; i < LAC_N; i++) {
        out->wrapped[i] = (int8_t)-s->coefficients[i];
        out->wrapped[LAC_N + i] = s->coefficients[i];
    }
}

void multiply_add(uint8_t *out, const uint8_t *a, const short_operand *s, const short_poly *e) {
    int32_t sum[LAC_N] = {0};

    for (size_t i = 0; i < LAC_N; i++) {
        for (size_t j = 0; j < LAC_N; j++) {
            sum[j] += a[i] * s->wrapped[LAC_N - i + j];
        }
    }
    for (size_t i = 0; i < LAC_N; i++) {
        out[i] = canonical(sum[i] + e->coefficients[i]);
    }
}

void hide_codeword(uint8_t *c2, const uint8_t *b, const short_operand *r, short_poly *e,
                   const uint8_t *codeword) {
    uint8_t sum[LAC_N];

    for (int8_t *copy = e->coefficients; copy <= e->coefficients + CODE_BITS; copy += CODE_BITS) {
        for (size_t i = 0; i < CODE_BITS; i++) {
            uint32_t is_minus_one = ct_mask_negative((uint32_t)copy[i]);
            uint32_t one = ONE_BIT - (is_minus_one & (ONE_BIT - ONE_BIT_ON_MINUS_ONE));
            copy[i] = (int8_t)(copy[i] + (int)(one & mask_of_bit(codeword[i / 8], i % 8)));
        }
    }
    multiply_add(sum, b, r, e);
    for (size_t i = 0; i < CODE_BITS; i++) {
        c2[i] = (uint8_t)(sum[2 * i] >> 4 | (sum[2 * i + 1] & 0xF0));
    }
}

/* How far coefficient i of c2 - c1 s is from ONE_BIT. A nibble stands for the middle of its range.
 */
static uint32_t distance(const uint8_t *c2, const uint8_t *product, size_t i) {
    int32_t received = 16 * (c2[i / 2] >> 4 * (i % 2) & 15) + 8;
    uint32_t offset = (uint32_t)canonical(received - product[i]) - ONE_BIT;
    uint32_t negative = ct_mask_negative(offset);
    return (offset ^ negative) - negative;
}

void recover_codeword(uint8_t *codeword, const uint8_t *ct, const short_operand *s) {
    const short_poly zero = {{0}};
    uint8_t product[LAC_N];

    multiply_add(product, ct, s, &zero);
    memset(codeword, 0, CODE_BYTES);
    for (size_t i = 0; i < CODE_BITS; i++) {
        uint32_t total =
            distance(ct + CT_C2, product, i) + distance(ct + CT_C2, product, CODE_BITS + i);
        codeword[i / 8] |= (uint8_t)((ct_mask_negative(total - (ONE_BIT + 1)) & 1) << i % 8);
    }
}
