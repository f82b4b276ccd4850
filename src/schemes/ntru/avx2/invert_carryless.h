/* Inversion modulo (2, Phi) by jumping divsteps. A jump runs on the lowest word alone, and its
 * matrix is then applied by carry-less multiplication. Leading coefficients are in the lowest bit.
 */
#ifndef INVERT_CARRYLESS_H
#define INVERT_CARRYLESS_H

#include "backend.h"
#include "vector.h"

#define HAS_CARRYLESS_PRODUCT
#define JUMP ((size_t)63) /* steps, so that each entry of the matrix fits in a word */
#define LIMBS ((size_t)NTRU_N / 64 + 1)
#define ALL_STEPS (2 * STORED - 1)

/* Two polynomials, word by word. */
typedef union {
    __m128i both[LIMBS + 1];
    uint64_t words[LIMBS + 1][2];
} poly_pair;

typedef struct {
    __m128i top, bottom;
} jump_matrix;

INLINE size_t at_most(size_t x, size_t limit) {
    return x < limit ? x : limit;
}

INLINE jump_matrix jump(uint64_t f, uint64_t g, uint64_t *minus_delta, size_t steps) {
    jump_matrix m = {_mm_set_epi64x(0, 1), _mm_set_epi64x(1, 0)};
    for (size_t i = 0; i < steps; i++) {
        uint64_t odd = 0 - (g & 1), swap = 0 - (*minus_delta >> 63);
        __asm__("" : "+r"(odd), "+r"(swap)); /* so that neither mask becomes a branch */
        swap &= odd;
        *minus_delta = (*minus_delta ^ swap) + ~swap;
        g ^= f & odd;
        f ^= g & swap;
        g >>= 1;
        m.bottom ^= m.top & _mm_set1_epi64x((long long)odd);
        m.top = _mm_slli_epi64(m.top ^ (m.bottom & _mm_set1_epi64x((long long)swap)), 1);
    }
    return m;
}

INLINE __m128i row_times(__m128i row, __m128i column) {
    return _mm_clmulepi64_si128(row, column, 0x00) ^ _mm_clmulepi64_si128(row, column, 0x11);
}

/* The low words of m times the pair; with `divide`, of that over x^JUMP. */
INLINE void apply(poly_pair *pair, size_t words, jump_matrix m, size_t divide) {
    __m128i carry = _mm_setzero_si128(), previous = carry;
    for (size_t i = 0; i < words + divide; i++) {
        __m128i first = row_times(m.top, pair->both[i]),
                second = row_times(m.bottom, pair->both[i]);
        __m128i word = _mm_unpacklo_epi64(first, second) ^ carry;
        carry = _mm_unpackhi_epi64(first, second);
        if (!divide) {
            pair->both[i] = word;
        } else if (i > 0) {
            pair->both[i - 1] = _mm_srli_epi64(previous, JUMP) | _mm_slli_epi64(word, 64 - JUMP);
        }
        previous = word;
    }
}

INLINE void invert_carryless(poly *out, const poly *a) {
    poly_pair fg = {{{0}}}, vr = fg;
    uint8_t bits[64 * LIMBS] = {0};
    uint64_t minus_delta = UINT64_MAX;

    for (size_t i = 0; i < STORED; i++) {
        bits[i] = (uint8_t)((a->coefficients[STORED - 1 - i] ^ a->coefficients[STORED]) << 7);
    }
    for (size_t i = 0; i < LIMBS; i++) {
        uint64_t high = (uint32_t)_mm256_movemask_epi8(load(bits + 64 * i + 32));
        fg.words[i][0] = UINT64_MAX >> (i + 1 < LIMBS ? 0 : 64 - NTRU_N % 64);
        fg.words[i][1] = (uint32_t)_mm256_movemask_epi8(load(bits + 64 * i)) | high << 32;
    }
    vr.words[0][1] = 1;
    for (size_t done = 0, jumps = 1; done < ALL_STEPS; done += JUMP, jumps++) {
        size_t left = ALL_STEPS - done;
        jump_matrix m = jump(fg.words[0][0], fg.words[0][1], &minus_delta, at_most(left, JUMP));
        apply(&fg, at_most((left + 63) / 64, LIMBS), m, 1);
        apply(&vr, at_most(jumps, LIMBS), m, 0);
    }
    for (size_t i = 0; i < 8 * LIMBS; i++) {
        uint64_t spread = (vr.words[i / 8][0] >> 8 * (i % 8) & 0xFF) * 0x0101010101010101;
        spread = ((spread & 0x8040201008040201) + 0x7F7F7F7F7F7F7F7F) >> 7 & 0x0101010101010101;
        memcpy(bits + 8 * i, &spread, sizeof spread);
    }
    for (size_t i = 0; i < STORED; i++) {
        out->coefficients[i] = bits[STORED - i];
    }
    poly_clear_from(out, STORED);
}

#endif
