/* The compression function of SHA-256. Haswell has no instructions for it: the rounds use BMI2,
 * and meanwhile the vector unit extends the schedule, four words at a time. */
#include "sha2_core.h"

#include <immintrin.h>
#include <stddef.h>

#include "sha2_choice.h"

#if !defined(SHA2_INSTRUCTIONS)

/* Keeps a word in a general register. */
SYMMETRIC_INLINE uint32_t settled(uint32_t word) {
    __asm__("" : "+r"(word));
    return word;
}

/* Round `turn` of eight. The variables a to h stay where they are, and their names move. It is
 * assembly because the order matters: this one is the fastest that a search found on a Zen 3. */
/* NOLINTNEXTLINE(readability-non-const-parameter): the assembly writes to v */
SYMMETRIC_INLINE void mix(uint32_t *v, size_t turn, const uint32_t *input, uint32_t *b_xor_c) {
#define V(name) v[((name) - 'a' + 8 - turn) % 8]
    uint32_t a_xor_b, x, y, z;
    __asm__("add %[input], %[h]\n\t"
            "rorx $6, %[e], %[x]\n\t"
            "andn %[g], %[e], %[y]\n\t"
            "rorx $11, %[e], %[z]\n\t"
            "mov %[a], %[ab]\n\t"
            "xor %[z], %[x]\n\t"
            "xor %[b], %[ab]\n\t"
            "add %[y], %[h]\n\t"
            "mov %[f], %[y]\n\t"
            "and %[e], %[y]\n\t"
            "add %[y], %[h]\n\t" /* Ch */
            "rorx $25, %[e], %[z]\n\t"
            "rorx $13, %[a], %[y]\n\t"
            "xor %[z], %[x]\n\t"
            "add %[x], %[h]\n\t" /* Sigma 1 */
            "rorx $2, %[a], %[x]\n\t"
            "xor %[y], %[x]\n\t"
            "and %[ab], %[bc]\n\t"
            "rorx $22, %[a], %[z]\n\t"
            "xor %[z], %[x]\n\t"
            "xor %[b], %[bc]\n\t"
            "add %[h], %[d]\n\t"
            "add %[bc], %[h]\n\t" /* Maj */
            "add %[x], %[h]"      /* Sigma 0 */
            : [d] "+&r"(V('d')), [h] "+&r"(V('h')), [bc] "+&r"(*b_xor_c), [ab] "=&r"(a_xor_b),
              [x] "=&r"(x), [y] "=&r"(y), [z] "=&r"(z)
            : [a] "r"(V('a')), [b] "r"(V('b')), [e] "r"(V('e')), [f] "r"(V('f')), [g] "r"(V('g')),
              [input] "m"(*input)
            : "cc");
    *b_xor_c = a_xor_b;
#undef V
}

/* Of words that stand twice in their 64-bit lanes, where a shift is a rotation. */
SYMMETRIC_INLINE __m128i sigma1_of_two(__m128i doubled) {
    return _mm_srli_epi64(doubled, 17) ^ _mm_srli_epi64(doubled, 19) ^ _mm_srli_epi32(doubled, 10);
}

/* The four words that follow these sixteen. */
SYMMETRIC_INLINE __m128i extend(__m128i w0, __m128i w4, __m128i w8, __m128i w12) {
    const long long none = -1, even_words = 0x0B0A090803020100;
    __m128i w1 = _mm_alignr_epi8(w4, w0, 4);
    __m128i sigma0 = _mm_srli_epi32(w1, 3) ^ _mm_srli_epi32(w1, 7) ^ _mm_slli_epi32(w1, 25) ^
                     _mm_srli_epi32(w1, 18) ^ _mm_slli_epi32(w1, 14);
    __m128i sum = _mm_add_epi32(_mm_add_epi32(w0, _mm_alignr_epi8(w12, w8, 4)), sigma0);
    __m128i sigma1 = sigma1_of_two(_mm_shuffle_epi32(w12, 0xFA));
    sum = _mm_add_epi32(sum, _mm_shuffle_epi8(sigma1, _mm_set_epi64x(none, even_words)));
    sigma1 = sigma1_of_two(_mm_shuffle_epi32(sum, 0x50));
    return _mm_add_epi32(sum, _mm_shuffle_epi8(sigma1, _mm_set_epi64x(even_words, none)));
}

void sha256_compress(uint32_t *state, const uint8_t *block) {
    const __m128i big_endian = _mm_set_epi64x(0x0C0D0E0F08090A0B, 0x0405060700010203);
    uint32_t v[8], inputs[4], b_xor_c = state[1] ^ state[2];
    __m128i w[4];

#pragma GCC unroll 8
    for (size_t i = 0; i < 8; i++) {
        v[i] = settled(state[i]);
        w[i / 2] = _mm_shuffle_epi8(_mm_loadu_si128((const __m128i *)block + i / 2), big_endian);
    }
#pragma GCC unroll 16
    for (size_t i = 0; i < SHA256_ROUNDS / 4; i++) {
        __m128i constants = _mm_loadu_si128((const __m128i *)sha256_round_constants + i);
        _mm_storeu_si128((__m128i *)inputs, _mm_add_epi32(w[i % 4], constants));
        if (i + 4 < SHA256_ROUNDS / 4) {
            w[i % 4] = extend(w[i % 4], w[(i + 1) % 4], w[(i + 2) % 4], w[(i + 3) % 4]);
        }
#pragma GCC unroll 4
        for (size_t j = 0; j < 4; j++) {
            mix(v, (4 * i + j) % 8, inputs + j, &b_xor_c);
        }
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; i++) {
        ((volatile uint32_t *)state)[i] = state[i] + v[i]; /* or GCC gathers them in a vector */
    }
}

#endif
