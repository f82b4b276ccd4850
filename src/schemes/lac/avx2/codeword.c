/* A codeword into and out of c2, 32 bytes at a time. */
#include "backend.h"

#include <string.h>

#define CODE_WORDS ((CODE_BITS + 31) / 32)

void hide_codeword(uint8_t *c2, const uint8_t *b, const short_operand *r, short_poly *e,
                   const uint8_t *codeword) {
    uint32_t words[CODE_WORDS] = {0};

    memcpy(words, codeword, CODE_BYTES);
    for (int8_t *copy = e->coefficients; copy <= e->coefficients + CODE_BITS; copy += CODE_BITS) {
        for (size_t i = 0; i < CODE_WORDS; i++) {
            vector noise = load(copy + VECTOR_SIZE * i);
            vector one = blend(splat8(ONE_BIT), splat8(ONE_BIT_ON_MINUS_ONE), noise);
            store(copy + VECTOR_SIZE * i, _mm256_add_epi8(noise, one & bits_to_bytes(words[i])));
        }
    }
    multiply_add((uint8_t *)e->coefficients, b, r, e);
    for (size_t i = 0; i < CODE_WORDS; i++) {
        vector pairs[2];
        UNROLLED for (size_t j = 0; j < 2; j++) {
            vector tops = _mm256_srli_epi16(load(e->coefficients + VECTOR_SIZE * (2 * i + j)), 4);
            pairs[j] = _mm256_maddubs_epi16(tops & splat8(15), splat16(0x1001));
        }
        store(e->coefficients + VECTOR_SIZE * i, narrow_unsigned(pairs[0], pairs[1]));
    }
    memcpy(c2, e->coefficients, CODE_BITS);
}

/* How far 32 coefficients of c2 - c1 s are from ONE_BIT. */
INLINE vector distances(const uint8_t *c2, const short_poly *product, size_t first) {
    vector pairs = _mm256_cvtepu8_epi16(load_half(c2 + first / 2));
    vector tops = (_mm256_slli_epi16(pairs, 4) | _mm256_slli_epi16(pairs, 8)) & splat8(0xF0);
    vector received = tops | splat8(8), subtrahend = load(product->coefficients + first);
    vector no_borrow = _mm256_cmpeq_epi8(_mm256_max_epu8(received, subtrahend), received);
    vector noisy = _mm256_add_epi8(_mm256_sub_epi8(received, subtrahend),
                                   _mm256_andnot_si256(no_borrow, splat8(LAC_Q)));
    return _mm256_abs_epi8(_mm256_sub_epi8(noisy, splat8(ONE_BIT)));
}

void recover_codeword(uint8_t *codeword, const uint8_t *ct, const short_operand *s) {
    uint8_t c2[CODE_BITS + LANES] = {0};
    uint32_t words[CODE_WORDS];
    short_poly product = {{0}};

    memcpy(c2, ct + CT_C2, CODE_BITS);
    multiply_add((uint8_t *)product.coefficients, ct, s, &product);
    for (size_t i = 0; i < CODE_WORDS; i++) {
        vector total = _mm256_add_epi8(distances(c2, &product, VECTOR_SIZE * i),
                                       distances(c2, &product, CODE_BITS + VECTOR_SIZE * i));
        words[i] = ~(uint32_t)_mm256_movemask_epi8(_mm256_add_epi8(total, splat8(127 - ONE_BIT)));
    }
    memcpy(codeword, words, CODE_BYTES);
}
