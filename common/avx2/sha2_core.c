/* The compression function of SHA-256. Haswell has no instructions for it: the rounds use BMI2,
 * and meanwhile the vector unit extends the schedule, four words at a time. */
#include "sha2_core.h"

#include <immintrin.h>
#include <stddef.h>

#include "sha2_choice.h"
#include "symmetric_words.h"

#if !defined(SHA2_INSTRUCTIONS)

#define INLINE static inline __attribute__((always_inline))

/* Fixes the order of a sum, so that the term that is ready last is added last. */
INLINE uint32_t settled(uint32_t sum) {
    __asm__("" : "+r"(sum));
    return sum;
}

/* Round `turn` of eight. The variables a to h stay where they are, and their names move. */
INLINE void mix(uint32_t *v, size_t turn, uint32_t input, uint32_t *b_xor_c) {
#define V(name) v[((name) - 'a' + 8 - turn) % 8]
    uint32_t a = V('a'), e = V('e'), a_xor_b = a ^ V('b');
    uint32_t sum = settled(settled(settled(V('h') + input) + (e & V('f'))) + (~e & V('g')));
    sum += rotate_right32(e, 6) ^ rotate_right32(e, 11) ^ rotate_right32(e, 25);
    V('d') += sum;
    sum = settled(sum + (V('b') ^ (a_xor_b & *b_xor_c)));
    V('h') = sum + (rotate_right32(a, 2) ^ rotate_right32(a, 13) ^ rotate_right32(a, 22));
    *b_xor_c = a_xor_b;
#undef V
}

/* Of words that stand twice in their 64-bit lanes, where a shift is a rotation. */
INLINE __m128i sigma1_of_two(__m128i doubled) {
    return _mm_srli_epi64(doubled, 17) ^ _mm_srli_epi64(doubled, 19) ^ _mm_srli_epi32(doubled, 10);
}

/* The four words that follow these sixteen. */
INLINE __m128i extend(__m128i w0, __m128i w4, __m128i w8, __m128i w12) {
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
        __asm__("" : "+m"(inputs)); /* a load is cheaper than an extraction */
        if (i + 4 < SHA256_ROUNDS / 4) {
            w[i % 4] = extend(w[i % 4], w[(i + 1) % 4], w[(i + 2) % 4], w[(i + 3) % 4]);
        }
#pragma GCC unroll 4
        for (size_t j = 0; j < 4; j++) {
            mix(v, (4 * i + j) % 8, inputs[j], &b_xor_c);
        }
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < 8; i++) {
        state[i] = settled(state[i] + v[i]);
    }
}

#endif
