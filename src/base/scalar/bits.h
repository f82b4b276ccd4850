/* Little-endian bit strings of equal fields, for the portable back ends. */
#ifndef BITS_H
#define BITS_H

#include <stddef.h>
#include <stdint.h>

/* Writes the low `width` <= 16 bits of each value, and pads the last byte with zeros. */
static inline void bits_pack(uint8_t *out, const uint16_t *values, size_t count, unsigned width) {
    uint32_t pending = 0;
    unsigned pending_bits = 0;
    for (size_t i = 0; i < count; i++) {
        pending |= (values[i] & ((UINT32_C(1) << width) - 1)) << pending_bits;
        for (pending_bits += width; pending_bits >= 8; pending_bits -= 8) {
            *out++ = (uint8_t)pending;
            pending >>= 8;
        }
    }
    if (pending_bits > 0) {
        *out = (uint8_t)pending;
    }
}

/* Reads unsigned fields of `width` <= 16 bits, and no byte beyond the last of them. */
static inline void bits_unpack(uint16_t *values, const uint8_t *in, size_t count, unsigned width) {
    uint32_t pending = 0;
    unsigned pending_bits = 0;
    for (size_t i = 0; i < count; i++) {
        for (; pending_bits < width; pending_bits += 8) {
            pending |= (uint32_t)*in++ << pending_bits;
        }
        values[i] = (uint16_t)(pending & ((UINT32_C(1) << width) - 1));
        pending >>= width;
        pending_bits -= width;
    }
}

#endif
