/* Vectors as four 32-bit words, for the shared sorting and divsteps. Counts must be constants. */
#ifndef WORDS_H
#define WORDS_H

#include "vector.h"

#define words_add vaddq_s32
#define words_min vminq_s32
#define words_max vmaxq_s32

INLINE vector words_negative(vector v) {
    return vshrq_n_s32(v, 31);
}

INLINE vector first_word_only(int32_t word) {
    return (vector){word, 0, 0, 0};
}

INLINE vector first_bit_everywhere(vector v) {
    return words_negative(vdupq_laneq_s32(v, 0));
}

INLINE vector words_towards_first(vector v) {
    return vextq_s32(v, vshlq_n_s32(v, 1), 1);
}

INLINE vector words_towards_last(vector v) {
    return vextq_s32((vector)vshrq_n_u32((uint32x4_t)v, 1), v, 3);
}

INLINE vector words_exchanged(vector v, int flip) {
    v = flip & 1 ? vrev64q_s32(v) : v;
    return flip & 2 ? vextq_s32(v, v, 2) : v;
}

INLINE vector words_blend(vector clear, vector set, int bit) {
    return blend(clear, set, bit == 1 ? (vector){0, -1, 0, -1} : (vector){0, 0, -1, -1});
}

INLINE void words_transpose(int32_t *out, size_t stride, const int32_t *in) {
    int32x4x4_t columns = vld4q_s32(in);
    UNROLLED for (size_t i = 0; i < WORDS; i++) {
        store(out + stride * i, columns.val[i]);
    }
}

#endif
