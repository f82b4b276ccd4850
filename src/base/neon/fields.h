/* Little-endian bit strings of equal fields, eight at a time. */
#ifndef FIELDS_H
#define FIELDS_H

#include "field_patterns.h"
#include "vector.h"

#define SHIFT(i, offset) (short)(SPARE(i) + (offset))
#define LOW_THIRD_BYTE(i, skipped) (short)(NO_BYTE << 8 | BYTE(i, 2, skipped))

/* The load starts `skipped` bytes before the fields. */
INLINE vector read_after(const uint8_t *in, int skipped, int width) {
    const int16x8_t top = {EIGHT(TOP_BYTES, skipped)}, third = {EIGHT(LOW_THIRD_BYTE, skipped)};
    const int16x8_t up = {EIGHT(SHIFT, 0)}, down = {EIGHT(SHIFT, -8)};
    const vector bytes = load(in - skipped);

    uint16x8_t fields = vshlq_u16((uint16x8_t)shuffle_bytes(bytes, (vector)top), up);
    if (width == 11 || width > 12) { /* some field lies in three bytes */
        fields |= vshlq_u16((uint16x8_t)shuffle_bytes(bytes, (vector)third), down);
    }
    return (vector)fields;
}

/* Vector `index` of the string. Each field is at the top of its lane, with other bits below it. */
INLINE vector fields_read(const uint8_t *string, size_t index, int width) {
    const uint8_t *in = string + index * FIELDS_BYTES(width);
    return index == 0 || width < 8 ? read_after(in, 0, width) : read_after(in, 16 - width, width);
}

/* Needs each lane below 2^width, and width <= 14. */
INLINE void fields_write(uint8_t *out, vector fields, int width) {
    const int16x8_t first = {EIGHT(PAIR, FIRST_FOUR)}, other = {EIGHT(PAIR, OTHER_FOUR)};

    /* The upper half of each lane moves down, to just above the lower half's bits. */
    uint32x4_t ones = (uint32x4_t)fields;
    uint64x2_t twos =
        (uint64x2_t)vbslq_u32(vdupq_n_u32((1U << width) - 1), ones, ones >> (16 - width));
    uint64x2_t fours =
        vbslq_u64(vdupq_n_u64((1U << 2 * width) - 1), twos, twos >> (32 - 2 * width));
    vector bytes = shuffle_bytes((vector)fours, (vector)first);
    if (width % 2) {
        fours <<= 4;
    }
    store(out, bytes | shuffle_bytes((vector)fours, (vector)other));
}

#endif
