/* ML-KEM's steps on each coefficient alone. None divides. */
#ifndef ELEMENTWISE_H
#define ELEMENTWISE_H

#include "ct.h"
#include "ring.h"

/* Any coefficient, to [0, q). 20159 is 2^26 / q, rounded. */
static inline coefficient canonical(coefficient x) {
    return make_positive((coefficient)(x - ((x * 20159 + (1 << 25)) >> 26) * ML_Q));
}

static inline void reduce_each(poly *a) {
    EACH_COEFFICIENT(i) {
        a->at[i] = canonical(a->at[i]);
    }
}

/* Any coefficient times R, to a magnitude below q. */
static inline void multiply_each_by_radix(poly *a) {
    EACH_COEFFICIENT(i) {
        a->at[i] = montgomery_reduce(a->at[i] * ML_RADIX_SQUARED);
    }
}

/* Any coefficient, to [0, 2^bits). */
static inline void compress_each(poly *a, int bits) {
    const uint32_t reciprocal = (uint32_t)(((uint64_t)1 << 36) / ML_Q + 1); /* exact below 2^25 */
    EACH_COEFFICIENT(i) {
        uint32_t scaled = ((uint32_t)canonical(a->at[i]) << bits) + ML_Q / 2;
        a->at[i] =
            (coefficient)((uint32_t)((uint64_t)scaled * reciprocal >> 36) & ((1U << bits) - 1));
    }
}

static inline void decompress_each(poly *a, int bits) {
    const coefficient q = (coefficient)ct_barrier(ML_Q); /* or one bit times q may be a branch */
    EACH_COEFFICIENT(i) {
        a->at[i] = (coefficient)((a->at[i] * q + (1 << (bits - 1))) >> bits);
    }
}

#endif
