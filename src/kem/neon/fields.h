/* Little-endian bit strings of equal fields, eight at a time. */
#ifndef FIELDS_H
#define FIELDS_H

#include "field_patterns.h"
#include "vector.h"

/* The second load ends with the fields, so bytes from the eighth on stand further along. */
#define MOVED(byte) ((byte) >= 8 && (byte) != NO_BYTE ? (byte) + 16 - width : (byte))
#define MOVED_TOP(i, unused) (short)(MOVED(BYTE(i, 0, 0)) << 8 | MOVED(BYTE(i, 1, 0)))
#define MOVED_THIRD(i, unused) (short)(NO_BYTE << 8 | MOVED(BYTE(i, 2, 0)))
#define SHIFT(i, offset) (short)(SPARE(i) + (offset))

/* Each field at the top of its lane, with other bits below it. */
INLINE vector fields_read(const uint8_t *in, int width) {
    const int16x8_t top = {EIGHT(MOVED_TOP, 0)}, third = {EIGHT(MOVED_THIRD, 0)};
    const int16x8_t up = {EIGHT(SHIFT, 0)}, down = {EIGHT(SHIFT, -8)};
    const vector bytes =
        (vector)vcombine_u8(vld1_u8(in), vld1_u8(in + (width > 8 ? width - 8 : 0)));

    uint16x8_t fields = vshlq_u16((uint16x8_t)shuffle_bytes(bytes, (vector)top), up);
    if (width == 11 || width > 12) { /* some field lies in three bytes */
        fields |= vshlq_u16((uint16x8_t)shuffle_bytes(bytes, (vector)third), down);
    }
    return (vector)fields;
}

/* Needs each lane below 2^width, and width <= 14. */
INLINE void fields_write(uint8_t *out, vector fields, int width) {
    const int16x8_t first = {EIGHT(PAIR, FIRST_FOUR)}, other = {EIGHT(PAIR, OTHER_FOUR)};

    uint32x4_t twos = ((uint32x4_t)fields & 0xFFFF) | (uint32x4_t)fields >> 16 << width;
    uint64x2_t fours = ((uint64x2_t)twos & 0xFFFFFFFF) | (uint64x2_t)twos >> 32 << 2 * width;
    vector bytes = shuffle_bytes((vector)fours, (vector)first);
    if (width % 2) {
        fours <<= 4;
    }
    store(out, bytes | shuffle_bytes((vector)fours, (vector)other));
}

#endif
