/* A codeword into and out of c2, a coefficient at a time. */
#include "backend.h"

#include <string.h>

void hide_codeword(uint8_t *c2, const uint8_t *b, const short_operand *r, short_poly *e,
                   const uint8_t *codeword) {
    uint8_t sum[LAC_N];

    for (int8_t *copy = e->coefficients; copy <= e->coefficients + CODE_BITS; copy += CODE_BITS) {
        for (size_t i = 0; i < CODE_BITS; i++) {
            uint32_t is_minus_one = ct_mask_negative((uint32_t)copy[i]);
            uint32_t one = ONE_BIT - (is_minus_one & (ONE_BIT - ONE_BIT_ON_MINUS_ONE));
            copy[i] = (int8_t)(copy[i] + (int)(one & ct_mask_bit(codeword[i / 8], i % 8)));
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
    uint32_t difference = (uint32_t)(received - product[i]);
    uint32_t offset = difference + (LAC_Q & ct_mask_negative(difference)) - ONE_BIT;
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
