/* A codeword into and out of c2, four bytes at a time. */
#include "backend.h"

#define EACH_BYTE(value) (UINT32_C(0x01010101) * (value))
#define CODE_WORDS (CODE_BITS / 4) /* of coefficients, for one copy of the codeword */

#define DEFINE_BYTEWISE(name)                                                                      \
    static inline uint32_t name(uint32_t a, uint32_t b) {                                          \
        uint32_t result;                                                                           \
        __asm__(#name " %0, %1, %2" : "=r"(result) : "r"(a), "r"(b) : "cc");                       \
        return result;                                                                             \
    }
DEFINE_BYTEWISE(uadd8)  /* wraps */
DEFINE_BYTEWISE(uqsub8) /* stops at 0 */

/* In each byte: a - b, plus q if that is negative. */
static inline uint32_t subtract_mod_q(uint32_t a, uint32_t b) {
    uint32_t difference, correction;
    __asm__("usub8 %0, %2, %3\n\tsel %1, %4, %5"
            : "=&r"(difference), "=r"(correction)
            : "r"(a), "r"(b), "r"(0), "r"(EACH_BYTE(LAC_Q))
            : "cc");
    return uadd8(difference, correction);
}

/* `bits` has 0 or 1 in each byte. */
static inline uint32_t add_bits(uint32_t noise, uint32_t bits) {
    uint32_t on_minus_one = bits & noise >> 7;
    return uadd8(noise, bits * ONE_BIT - on_minus_one * (ONE_BIT - ONE_BIT_ON_MINUS_ONE));
}

void hide_codeword(uint8_t *c2, const uint8_t *b, const short_operand *r, short_poly *e,
                   const uint8_t *codeword) {
    for (size_t i = 0; i < CODE_BYTES; i++) {
        for (size_t half = 0; half < 2; half++) {
            uint32_t *word = &e->words[2 * i + half];
            uint32_t bits = (codeword[i] >> 4 * half & 15U) * 0x204081 & EACH_BYTE(1);
            word[0] = add_bits(word[0], bits);
            word[CODE_WORDS] = add_bits(word[CODE_WORDS], bits);
        }
    }
    multiply_add((uint8_t *)e, b, r, e);
#pragma GCC unroll 2
    for (size_t i = 0; i < 2 * CODE_WORDS; i++) {
        uint32_t tops = e->words[i] & EACH_BYTE(0xF0);
        uint32_t pairs = tops >> 4 | tops >> 8;
        c2[2 * i] = (uint8_t)pairs;
        c2[2 * i + 1] = (uint8_t)(pairs >> 16);
    }
}

/* How far four coefficients of c2 - c1 s are from ONE_BIT. */
static inline uint32_t distances(const uint8_t *c2, const short_poly *product, size_t word) {
    uint32_t pairs = c2[2 * word] | (uint32_t)c2[2 * word + 1] << 16;
    uint32_t received = ((pairs << 4 | pairs << 8) & EACH_BYTE(0xF0)) | EACH_BYTE(8);
    uint32_t noisy = subtract_mod_q(received, product->words[word]);
    return uqsub8(noisy, EACH_BYTE(ONE_BIT)) | uqsub8(EACH_BYTE(ONE_BIT), noisy);
}

void recover_codeword(uint8_t *codeword, const uint8_t *ct, const short_operand *s) {
    short_poly product = {{0}};

    multiply_add((uint8_t *)&product, ct, s, &product);
    for (size_t i = 0; i < CODE_BYTES; i++) {
        uint32_t far = 0; /* bits 3 and 7 of each byte */
        for (size_t word = 2 * i; word < 2 * i + 2; word++) {
            uint32_t total = distances(ct + CT_C2, &product, word) +
                             distances(ct + CT_C2, &product, CODE_WORDS + word);
            far = far >> 4 | ((total + EACH_BYTE(127 - ONE_BIT)) & EACH_BYTE(0x80));
        }
        codeword[i] = (uint8_t)~((far >> 3) * 0x01020408 >> 24);
    }
}
