/* Eight small coefficients, to and from 16-bit lanes. */
#ifndef NARROW_LANES_H
#define NARROW_LANES_H

#include "ring.h"
#include "vector.h"

INLINE vector load_narrow(const coefficient *a) {
    return (vector)vuzp1q_s16((int16x8_t)load(a), (int16x8_t)load(a + WORDS));
}

INLINE void store_narrow(coefficient *a, vector fields) {
    store(a, (vector)vmovl_u16(vget_low_u16((uint16x8_t)fields)));
    store(a + WORDS, (vector)vmovl_high_u16((uint16x8_t)fields));
}

#endif
