/* Sixteen small coefficients, to and from 16-bit lanes. */
#ifndef NARROW_LANES_H
#define NARROW_LANES_H

#include "ring.h"
#include "vector.h"

INLINE vector load_narrow(const coefficient *a) {
    return _mm256_permute4x64_epi64(_mm256_packus_epi32(load(a), load(a + WORDS)), 0xD8);
}

INLINE void store_narrow(coefficient *a, vector fields) {
    store(a, _mm256_cvtepu16_epi32(low_half(fields)));
    store(a + WORDS, _mm256_cvtepu16_epi32(high_half(fields)));
}

#endif
