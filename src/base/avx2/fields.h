/* Little-endian bit strings of equal fields, sixteen at a time. */
#ifndef FIELDS_H
#define FIELDS_H

#include "field_patterns.h"
#include "vector.h"

/* Vector `index` of the string. Each field is at the top of its lane, with other bits below it. */
INLINE vector fields_read(const uint8_t *string, size_t index, int width) {
    const uint8_t *in = string + index * FIELDS_BYTES(width);
    const int skipped = width < 8 ? 0 : 16 - width; /* the second load ends with the fields */
    const vector factors = _mm256_setr_epi16(EIGHT(SHIFT_FACTOR, 0), EIGHT(SHIFT_FACTOR, 0));
    const vector top = _mm256_setr_epi16(EIGHT(TOP_BYTES, 0), EIGHT(TOP_BYTES, skipped));
    const vector third = _mm256_setr_epi16(EIGHT(THIRD_BYTE, 0), EIGHT(THIRD_BYTE, skipped));
    const vector bytes = load_halves(in, in + width - skipped);

    vector fields = _mm256_mullo_epi16(_mm256_shuffle_epi8(bytes, top), factors);
    if (width == 11 || width > 12) { /* some field lies in three bytes */
        fields |= _mm256_mulhi_epu16(_mm256_shuffle_epi8(bytes, third), factors);
    }
    return fields;
}

/* Needs each lane below 2^width, and width <= 14. */
INLINE void fields_write(uint8_t *out, vector fields, int width) {
    const vector first = _mm256_setr_epi16(EIGHT(PAIR, FIRST_FOUR), EIGHT(PAIR, FIRST_FOUR));
    const vector other = _mm256_setr_epi16(EIGHT(PAIR, OTHER_FOUR), EIGHT(PAIR, OTHER_FOUR));
    const long long gap = 32 - 2 * width, odd = 4 * (width % 2);

    vector twos = _mm256_madd_epi16(fields, _mm256_set1_epi32(1 << (16 + width) | 1));
    vector fours = _mm256_srli_epi64(_mm256_sllv_epi32(twos, _mm256_set1_epi64x(gap)), (int)gap);
    if (odd) {
        fours = _mm256_sllv_epi64(fours, _mm256_setr_epi64x(0, odd, 0, odd));
    }
    vector bytes = _mm256_shuffle_epi8(fours, first) | _mm256_shuffle_epi8(fours, other);
    store_half(out, low_half(bytes));
    store_half(out + width, high_half(bytes));
}

#endif
