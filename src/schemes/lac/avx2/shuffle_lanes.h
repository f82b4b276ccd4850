/* What the vector shuffle needs of AVX2. */
#ifndef SHUFFLE_LANES_H
#define SHUFFLE_LANES_H

#include "vector.h"

/* done + 1 if the draw is at least `done`, else done. */
INLINE uint32_t count_draw(uint32_t done, const uint16_t *draw) {
    __asm__("cmpw %w0, %1\n\tsbbl $-1, %0" : "+r"(done) : "m"(*draw) : "cc");
    return done;
}

/* LANES bytes, where shuffle_bytes finds them from any lane. */
INLINE vector load_ranks(const uint8_t *ranks) {
    return _mm256_broadcastsi128_si256(load_half(ranks));
}

/* A mask for `blend`: the bytes in which a - b has this bit. */
INLINE vector difference_has_bit(vector a, vector b, int bit) {
    return shift_left16(_mm256_sub_epi8(a, b), 7 - bit);
}

INLINE vector exchange_halves(vector v) {
    return _mm256_permute4x64_epi64(v, 0x4E);
}

#endif
