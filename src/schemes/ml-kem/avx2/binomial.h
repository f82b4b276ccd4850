/* What ref/binomial.h describes. */
#ifndef BINOMIAL_H
#define BINOMIAL_H

#include "fields.h"
#include "ring.h"

INLINE void add_to(coefficient *a, vector addend) {
    store(a, add16(load(a), addend));
}

/* Each nibble looks up its coefficient, as a byte. */
INLINE void add_binomial_2(poly *a, const uint8_t *bytes) {
    const __m128i table = _mm_setr_epi8(0, 1, 1, 2, -1, 0, 0, 1, -1, 0, 0, 1, -2, -1, -1, 0);
    const __m128i nibble = _mm_set1_epi8(15);

    UNROLLED for (size_t i = 0; i < ML_N; i += 2 * LANES) {
        __m128i both = load_half(bytes + i / 2);
        __m128i even = _mm_shuffle_epi8(table, both & nibble);
        __m128i odd = _mm_shuffle_epi8(table, _mm_srli_epi16(both, 4) & nibble);
        add_to(a->at + i, _mm256_cvtepi8_epi16(_mm_unpacklo_epi8(even, odd)));
        add_to(a->at + i + LANES, _mm256_cvtepi8_epi16(_mm_unpackhi_epi8(even, odd)));
    }
}

/* Each half of a field looks up its count of ones. The last read goes FIELDS_SLACK beyond. */
INLINE void add_binomial_3(poly *a, const uint8_t *bytes) {
    const vector ones = _mm256_set1_epi64x(0x0302020102010100);
    uint8_t padded[POLY_BYTES(6) + FIELDS_SLACK] = {0};

    memcpy(padded, bytes, POLY_BYTES(6));
    UNROLLED for (size_t i = 0; i < ML_N / LANES; i++) {
        vector fields = fields_read(padded, i, 6);
        vector plus = shuffle_bytes(ones, shift_right16(fields, 10) & splat16(7));
        vector minus = shuffle_bytes(ones, shift_right16(fields, 13));
        add_to(a->at + LANES * i, subtract16(plus, minus));
    }
}

#endif
