/* Fields that do not fit 16-bit lanes. Their width is even, and from 18 to 24. */
#ifndef WIDE_FIELDS_H
#define WIDE_FIELDS_H

#include "field_patterns.h"
#include "ring.h"
#include "vector.h"

/* Eight fields fill `width` bytes. The second load ends with them, so that none is read beyond. */
#define FIRST_BIT(i, unused) ((i) < 4 ? (i) * width : 128 - (8 - (i)) * width)
#define BITS_BEFORE(i, unused) (FIRST_BIT(i, 0) % 8)
#define FOUR_BYTES(i, unused) (FIRST_BIT(i, 0) / 8 * 0x01010101 + 0x03020100)

/* Each lane fetches the four bytes from its field's first, and shifts out the bits before it. */
INLINE vector read_eight(const uint8_t *in, int width) {
    vector bytes = load_halves(in, in + width - 16);
    vector words = shuffle_bytes(bytes, _mm256_setr_epi32(EIGHT(FOUR_BYTES, 0)));
    if (width % 8 != 0) {
        words = _mm256_srlv_epi32(words, _mm256_setr_epi32(EIGHT(BITS_BEFORE, 0)));
    }
    return words & splat32((1 << width) - 1);
}

INLINE void unpack_wide(poly *a, const uint8_t *in, int width) {
    for (size_t i = 0; i < ML_N; i += WORDS, in += width) {
        store(a->at + i, read_eight(in, width));
    }
}

/* Two fields are joined in each 64 bits, and then two of those in each half of the vector. */
INLINE void pack_wide(uint8_t *out, const poly *a, int width) {
    uint8_t padded[POLY_BYTES(24) + FIELDS_SLACK], *next = padded;
    const long long gap = 32 - width;

    for (size_t i = 0; i < ML_N; i += WORDS, next += width) {
        vector raised = _mm256_sllv_epi32(load(a->at + i), _mm256_set1_epi64x(gap));
        vector twos = _mm256_srli_epi64(raised, (int)gap), zero = splat32(0);
        vector lower = _mm256_slli_epi64(_mm256_unpackhi_epi64(twos, zero), 2 * width);
        vector fours = lower | _mm256_srlv_epi64(twos, _mm256_setr_epi64x(0, 2 * gap, 0, 2 * gap));
        store_half(next, low_half(fours));
        store_half(next + width / 2, high_half(fours));
    }
    memcpy(out, padded, POLY_BYTES(width));
}

#endif
