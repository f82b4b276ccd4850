/* What the vector shuffle needs of Neon. */
#ifndef SHUFFLE_LANES_H
#define SHUFFLE_LANES_H

#include "vector.h"

/* done + 1 if the draw is at least `done`, else done. */
INLINE uint32_t count_draw(uint32_t done, const uint16_t *draw) {
    __asm__("cmp %w1, %w0\n\tcinc %w0, %w0, hs" : "+r"(done) : "r"((uint32_t)*draw) : "cc");
    return done;
}

/* LANES bytes, where shuffle_bytes finds them from any lane. */
INLINE vector load_ranks(const uint8_t *ranks) {
    return (vector)vcombine_u8(vld1_u8(ranks), vdup_n_u8(0));
}

/* A mask for `blend`: the bytes in which a - b has this bit. */
INLINE vector difference_has_bit(vector a, vector b, int bit) {
    return (vector)vtstq_u8((uint8x16_t)a - (uint8x16_t)b, (uint8x16_t)splat8(1 << bit));
}

INLINE vector exchange_halves(vector v) {
    return vextq_s32(v, v, 2);
}

#endif
