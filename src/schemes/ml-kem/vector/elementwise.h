/* ML-KEM's steps on each coefficient alone, a vector at a time. None divides. */
#ifndef ELEMENTWISE_H
#define ELEMENTWISE_H

#include "loops.h"
#include "vector.h"

#define EACH_VECTOR(i) EACH_STEP(i, LANES)

/* The nearest integer to x factor / q, give or take one. */
INLINE vector rough_quotient(vector x, int factor) {
    return scale_rounded16(x, (factor * 32768 + ML_Q / 2) / ML_Q);
}

/* x factor - quotient q, which must fit in a lane. */
INLINE vector remainder_after(vector x, int factor, vector quotient) {
    return subtract16(multiply16(x, splat16(factor)), multiply16(quotient, hidden(splat16(ML_Q))));
}

INLINE void reduce_each(poly *a) {
    EACH_VECTOR(i) {
        vector x = load(a->at + i), rest = remainder_after(x, 1, rough_quotient(x, 1));
        store(a->at + i, least_unsigned16(rest, add16(rest, splat16(ML_Q))));
    }
}

INLINE void multiply_each_by_radix(poly *a) {
    EACH_VECTOR(i) {
        vector x = load(a->at + i);
        store(a->at + i, remainder_after(x, ML_RADIX, rough_quotient(x, ML_RADIX)));
    }
}

/* The remainder says which way the quotient is off. A true comparison is -1. */
INLINE void compress_each(poly *a, int bits) {
    EACH_VECTOR(i) {
        vector x = load(a->at + i), quotient = rough_quotient(x, 1 << bits);
        vector rest = remainder_after(x, 1 << bits, quotient);
        quotient = add16(quotient, greater16(splat16(-(ML_Q / 2)), rest));
        quotient = subtract16(quotient, greater16(rest, splat16(ML_Q / 2)));
        store(a->at + i, quotient & splat16((1 << bits) - 1));
    }
}

INLINE void decompress_each(poly *a, int bits) {
    EACH_VECTOR(i) {
        store(a->at + i, scale_rounded16(shift_left16(load(a->at + i), 15 - bits), ML_Q));
    }
}

#endif
