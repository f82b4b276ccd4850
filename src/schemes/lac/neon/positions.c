/* From a secret key's positions to its polynomial, through bitmaps, with Neon. */
#include "backend.h"

#define MAP_VECTORS (LAC_N / 128) /* in a bitmap of all positions */

/* Bit k of byte b of vector m is position 128 m + 16 k + b. */
INLINE void mark_positions(vector *marks, const uint8_t *positions) {
    const uint8x16_t byte_numbers = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

    for (size_t i = 0; i < LAC_HALF_WEIGHT; i++, positions += 2) {
        uint32_t position = (positions[0] | (uint32_t)positions[1] << 8) & (LAC_N - 1);
        vector byte = (vector)vceqq_u8(byte_numbers, vdupq_n_u8(position & 15));
        vector bit = byte & splat8(1 << (position >> 4 & 7));
        vector chosen = splat16((int)(position >> 7));
        UNROLLED for (int m = 0; m < MAP_VECTORS; m++) {
            marks[m] |= bit & equal16(chosen, splat16(m));
        }
    }
}

void short_from_positions(short_poly *out, const uint8_t *positions) {
    vector plus[MAP_VECTORS] = {{0}}, minus[MAP_VECTORS] = {{0}};

    mark_positions(plus, positions);
    mark_positions(minus, positions + WEIGHT);
    UNROLLED for (size_t m = 0; m < MAP_VECTORS; m++) {
        uint8x16_t bit = vdupq_n_u8(1);
        ROLLED for (size_t k = 0; k < 8; k++, bit += bit) {
            uint8x16_t signs = vtstq_u8((uint8x16_t)plus[m], bit) & 1;
            store(out->coefficients + 16 * (8 * m + k),
                  (vector)(signs | vtstq_u8((uint8x16_t)minus[m], bit)));
        }
    }
}

void short_from_draws(short_poly *out, const uint16_t *draws) {
    uint8_t positions[SK_PK] LINE_ALIGNED;

    positions_from_draws(positions, draws);
    short_from_positions(out, positions);
}
