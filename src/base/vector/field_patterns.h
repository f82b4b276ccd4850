/* The byte patterns of each fields.h. Eight fields fill `width` bytes. That must be a constant, so
 * that the patterns are too. */
#ifndef FIELD_PATTERNS_H
#define FIELD_PATTERNS_H

/* Reading fields below 8 bits, and writing any, touches up to this many bytes beyond them. */
#define FIELDS_SLACK 16

#define FIELDS_BYTES(width) (LANES / 8 * (size_t)(width)) /* of one vector */

#define EIGHT(f, x) f(0, x), f(1, x), f(2, x), f(3, x), f(4, x), f(5, x), f(6, x), f(7, x)
#define NO_BYTE 0x80

/* Field i ends in byte LAST, with SPARE bits of it left over. */
#define LAST(i) ((((i) + 1) * width - 1) / 8)
#define SPARE(i) (7 - (((i) + 1) * width - 1) % 8)
#define BYTE(i, back, skipped) (LAST(i) < (back) ? NO_BYTE : LAST(i) - (back) + (skipped))
#define TOP_BYTES(i, skipped) (short)(BYTE(i, 0, skipped) << 8 | BYTE(i, 1, skipped))
#define THIRD_BYTE(i, skipped) (short)(BYTE(i, 2, skipped) << 8 | NO_BYTE)
#define SHIFT_FACTOR(i, unused) (short)(1 << SPARE(i))

/* Bytes i and i + 1 of the string, from the first four fields and from the other four. */
#define FIRST_FOUR(i) ((i) < (width + 1) / 2 ? (i) : NO_BYTE)
#define OTHER_FOUR(i) ((i) >= width / 2 && (i) < width ? (i) + 8 - width / 2 : NO_BYTE)
#define PAIR(i, source) (short)(source(2 * (i) + 1) << 8 | source(2 * (i)))

#endif
