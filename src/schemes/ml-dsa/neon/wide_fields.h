/* Fields that do not fit 16-bit lanes. */
#ifndef WIDE_FIELDS_H
#define WIDE_FIELDS_H

#include "vector.h"
#include "words.h"

#define pack_wide pack_by_words

/* Four fields of up to 24 bits, the first at this bit of the 16 bytes. Each lane fetches the four
 * bytes from its field's first, and shifts out the bits before the field. */
INLINE vector read_four(const uint8_t *in, int first_bit, int width) {
    const int32x4_t starts = first_bit + width * (int32x4_t){0, 1, 2, 3};
    const int32x4_t indices = (starts >> 3) * 0x01010101 + 0x03020100;
    uint32x4_t words = (uint32x4_t)shuffle_bytes(load(in), indices);
    return (vector)vshlq_u32(words, -(starts & 7)) & ((1 << width) - 1);
}

/* Eight fields fill `width` bytes. The second load ends with them, so that none is read beyond. */
INLINE void unpack_wide(poly *a, const uint8_t *in, int width) {
    INTERLEAVED for (size_t i = 0; i < ML_N; i += LANES, in += width) {
        store(a->at + i, read_four(in, 0, width));
        store(a->at + i + WORDS, read_four(in + width - 16, 128 - 4 * width, width));
    }
}

#endif
