/* What ref/elementwise.h describes, eight coefficients at a time. */
#ifndef ELEMENTWISE_H
#define ELEMENTWISE_H

#include "ring.h"
#include "vector.h"

#define EACH_VECTOR(i) INTERLEAVED for (size_t i = 0; (i) < ML_N; (i) += LANES)

/* The nearest integer to x factor / q, give or take one. */
INLINE int16x8_t rough_quotient(int16x8_t x, int factor) {
    return vqrdmulhq_n_s16(x, (int16_t)((factor * 32768 + ML_Q / 2) / ML_Q));
}

/* x factor - quotient q, which must fit in a lane. */
INLINE int16x8_t remainder_after(int16x8_t x, int factor, int16x8_t quotient) {
    uint16x8_t product = (uint16x8_t)x * (uint16_t)factor;
    return (int16x8_t)(product - (uint16x8_t)quotient * (uint16_t)ML_Q);
}

INLINE void reduce_each(poly *a) {
    EACH_VECTOR(i) {
        int16x8_t x = vld1q_s16(a->at + i);
        uint16x8_t rest = (uint16x8_t)remainder_after(x, 1, rough_quotient(x, 1));
        vst1q_s16(a->at + i, (int16x8_t)vminq_u16(rest, rest + (uint16_t)ML_Q));
    }
}

INLINE void multiply_each_by_radix(poly *a) {
    EACH_VECTOR(i) {
        int16x8_t x = vld1q_s16(a->at + i);
        vst1q_s16(a->at + i, remainder_after(x, ML_RADIX, rough_quotient(x, ML_RADIX)));
    }
}

/* The remainder says which way the quotient is off. A true comparison is -1. */
INLINE void compress_each(poly *a, int bits) {
    EACH_VECTOR(i) {
        int16x8_t x = vld1q_s16(a->at + i), quotient = rough_quotient(x, 1 << bits);
        int16x8_t rest = remainder_after(x, 1 << bits, quotient);
        quotient += (rest < -(ML_Q / 2)) - (rest > ML_Q / 2);
        vst1q_s16(a->at + i, quotient & (int16_t)((1 << bits) - 1));
    }
}

INLINE void decompress_each(poly *a, int bits) {
    EACH_VECTOR(i) {
        vst1q_s16(a->at + i, vqrdmulhq_n_s16(vld1q_s16(a->at + i) << (15 - bits), ML_Q));
    }
}

#endif
