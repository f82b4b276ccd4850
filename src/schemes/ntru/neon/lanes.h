/* Operations on eight coefficients at once, modulo 2^16. */
#ifndef LANES_H
#define LANES_H

#include "vector.h"

typedef vector lanes;
#define LANE_COUNT 8
#define LANES_UNROLLED _Pragma("GCC unroll 5")

#define lanes_all splat16
#define lanes_add add16
#define lanes_subtract subtract16
#define lanes_times(a, scale) multiply16(a, splat16(scale))
#define lanes_shift_right(a, bits) shift_right16(a, (int)(bits))

static inline lanes lanes_from_bytes(const uint8_t *bytes) {
    return (vector)vmovl_u8(vld1_u8(bytes));
}

/* For lanes below 2^15. */
static inline lanes lanes_modulo_3(lanes a) {
    return (vector)vmlsq_n_s16((int16x8_t)a, vqdmulhq_n_s16((int16x8_t)a, 21846 / 2), 3);
}

/* The sum of the lanes, as unsigned integers. */
static inline uint32_t lanes_sum(lanes a) {
    return vaddlvq_u16((uint16x8_t)a);
}

static inline vector reverse_lanes(vector v) {
    int16x8_t halves = vrev64q_s16((int16x8_t)v);
    return (vector)vextq_s16(halves, halves, 4);
}

#endif
