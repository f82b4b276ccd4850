/* Operations on sixteen coefficients at once, modulo 2^16. */
#ifndef LANES_H
#define LANES_H

#include "vector.h"

typedef vector lanes;
#define LANE_COUNT 16
#define LANES_UNROLLED

#define lanes_all splat16
#define lanes_add _mm256_add_epi16
#define lanes_subtract _mm256_sub_epi16

static inline lanes lanes_from_bytes(const uint8_t *bytes) {
    return _mm256_cvtepu8_epi16(load_half(bytes));
}

static inline lanes lanes_times(lanes a, uint16_t scale) {
    return _mm256_mullo_epi16(a, splat16(scale));
}

static inline lanes lanes_shift_right(lanes a, unsigned bits) {
    return _mm256_srli_epi16(a, (int)bits);
}

/* For lanes below 2^15. */
static inline lanes lanes_modulo_3(lanes a) {
    return lanes_subtract(a, lanes_times(_mm256_mulhi_epu16(a, splat16(21846)), 3));
}

/* The sum of the lanes, as unsigned integers. */
static inline uint32_t lanes_sum(lanes a) {
    vector pairs = _mm256_add_epi32(a & splat32(0xFFFF), _mm256_srli_epi32(a, 16));
    __m128i sums = _mm_add_epi32(low_half(pairs), high_half(pairs));
    sums = _mm_add_epi32(sums, _mm_srli_si128(sums, 8));
    return (uint32_t)_mm_cvtsi128_si32(_mm_add_epi32(sums, _mm_srli_si128(sums, 4)));
}

static inline vector reverse_lanes(vector v) {
    const vector pattern =
        _mm256_sub_epi16(splat16(0x0F0E), lanes_times(lane_numbers() & splat16(7), 0x202));
    return _mm256_permute4x64_epi64(_mm256_shuffle_epi8(v, pattern), 0x4E);
}

#endif
