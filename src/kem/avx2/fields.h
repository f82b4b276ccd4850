/* Little-endian bit strings of equal fields, sixteen at a time. `width` must be a constant, so that
 * the patterns below are too. Eight fields fill `width` bytes, and half a vector. */
#ifndef FIELDS_H
#define FIELDS_H

#include "vector.h"

/* Reading fields below 8 bits, and writing any, touches up to this many bytes beyond them. */
#define FIELDS_SLACK 16

#define EIGHT(f, x) f(0, x), f(1, x), f(2, x), f(3, x), f(4, x), f(5, x), f(6, x), f(7, x)
#define NO_BYTE 0x80

/* Field i ends in byte LAST, with SPARE bits of it left over. */
#define LAST(i) ((((i) + 1) * width - 1) / 8)
#define SPARE(i) (7 - (((i) + 1) * width - 1) % 8)
#define BYTE(i, back, skipped) (LAST(i) < (back) ? NO_BYTE : LAST(i) - (back) + (skipped))
#define TOP_BYTES(i, skipped) (short)(BYTE(i, 0, skipped) << 8 | BYTE(i, 1, skipped))
#define THIRD_BYTE(i, skipped) (short)(BYTE(i, 2, skipped) << 8 | NO_BYTE)
#define SHIFT_FACTOR(i, unused) (short)(1 << SPARE(i))

/* Each field at the top of its lane, with other bits below it. */
INLINE vector fields_read(const uint8_t *in, int width) {
    const int skipped =
        width < 8 ? 0 : 16 - width; /* so that the second load ends with the fields */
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

/* Bytes i and i + 1 of the string, from the first four fields and from the other four. */
#define FIRST_FOUR(i) ((i) < (width + 1) / 2 ? (i) : NO_BYTE)
#define OTHER_FOUR(i) ((i) >= width / 2 && (i) < width ? (i) + 8 - width / 2 : NO_BYTE)
#define PAIR(i, source) (short)(source(2 * (i) + 1) << 8 | source(2 * (i)))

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
