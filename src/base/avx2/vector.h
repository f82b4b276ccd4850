/* Small helpers for the AVX2 back ends. */
#ifndef VECTOR_H
#define VECTOR_H

#include <immintrin.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "hints.h"

#define LANES ((size_t)16) /* of 16 bits */
#define WORDS ((size_t)8)  /* of 32 bits */
#define VECTOR_SIZE ((size_t)32)

typedef __m256i vector;

INLINE vector load(const void *in) {
    return _mm256_loadu_si256((const vector *)in);
}

INLINE void store(void *out, vector v) {
    _mm256_storeu_si256((vector *)out, v);
}

INLINE __m128i load_half(const void *in) {
    return _mm_loadu_si128((const __m128i *)in);
}

INLINE void store_half(void *out, __m128i v) {
    _mm_storeu_si128((__m128i *)out, v);
}

INLINE vector load_halves(const void *low, const void *high) {
    return _mm256_inserti128_si256(_mm256_castsi128_si256(load_half(low)), load_half(high), 1);
}

INLINE __m128i low_half(vector v) {
    return _mm256_castsi256_si128(v);
}

INLINE __m128i high_half(vector v) {
    return _mm256_extracti128_si256(v, 1);
}

INLINE vector splat8(int lane) {
    return _mm256_set1_epi8((char)lane);
}

INLINE vector splat16(int lane) {
    return _mm256_set1_epi16((short)lane);
}

INLINE vector splat32(int32_t word) {
    return _mm256_set1_epi32(word);
}

INLINE vector lane_numbers(void) {
    return _mm256_setr_epi16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
}

/* Each 16-bit lane times factor / 2^15, rounded. */
INLINE vector scale_rounded16(vector a, int factor) {
    return _mm256_mulhrs_epi16(a, splat16(factor));
}

INLINE vector least_unsigned16(vector a, vector b) {
    return _mm256_min_epu16(a, b);
}

/* Hides a constant, by which GCC would otherwise multiply with a row of shifts and additions. */
INLINE vector hidden(vector v) {
    __asm__("" : "+x"(v));
    return v;
}

/* Each byte from `set` where the mask's has its top bit set, else from `clear`. This is assembly
 * because GCC 12 puts a comparison before the intrinsic. */
INLINE vector blend(vector clear, vector set, vector mask) {
    __asm__("vpblendvb %3, %2, %1, %0" : "=x"(clear) : "x"(clear), "xm"(set), "x"(mask));
    return clear;
}

/* Within each half. An index with its top bit set gives zero. */
INLINE vector shuffle_bytes(vector v, vector indices) {
    return _mm256_shuffle_epi8(v, indices);
}

/* Byte i is all ones if bit i is set, else zero. */
INLINE vector bits_to_bytes(uint32_t bits) {
    const vector spread =
        _mm256_setr_epi64x(0, 0x0101010101010101, 0x0202020202020202, 0x0303030303030303);
    const vector bit = _mm256_set1_epi64x((long long)0x8040201008040201);
    return _mm256_cmpeq_epi8(_mm256_shuffle_epi8(_mm256_set1_epi32((int)bits), spread) & bit, bit);
}

/* The low bytes of two vectors of lanes from 0 to 255, in order. */
INLINE vector narrow_unsigned(vector first, vector second) {
    return _mm256_permute4x64_epi64(_mm256_packus_epi16(first, second), 0xD8);
}

/* Makes the compiler compute v here. It would reorder a long sum until the terms no longer fit. */
INLINE vector settled(vector v) {
    __asm__ volatile("" : "+x"(v));
    return v;
}

#include "vector_common.h"

#endif
