/* Small helpers for the Neon back ends. Armv8.0-A, little-endian. */
#ifndef VECTOR_H
#define VECTOR_H

#include <arm_neon.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "hints.h"

#define LANES ((size_t)8) /* of 16 bits */
#define WORDS ((size_t)4) /* of 32 bits */
#define VECTOR_SIZE 16

typedef int32x4_t vector;

INLINE vector load(const void *in) {
    return (vector)vld1q_u8((const uint8_t *)in);
}

INLINE void store(void *out, vector v) {
    vst1q_u8((uint8_t *)out, (uint8x16_t)v);
}

/* Four bytes, at the start of half a vector. */
INLINE uint8x8_t load_four_bytes(const void *in) {
    uint32_t word;
    memcpy(&word, in, sizeof word);
    return (uint8x8_t)vdup_n_u32(word);
}

/* The low byte of each word. */
INLINE void store_four_bytes(void *out, vector v) {
    int16x4_t halves = vmovn_s32(v);
    uint32_t word = vget_lane_u32((uint32x2_t)vmovn_s16(vcombine_s16(halves, halves)), 0);
    memcpy(out, &word, sizeof word);
}

INLINE vector splat8(int lane) {
    return (vector)vdupq_n_u8((uint8_t)lane);
}

INLINE vector splat16(int lane) {
    return (vector)vdupq_n_u16((uint16_t)lane);
}

INLINE vector splat32(int32_t word) {
    return vdupq_n_s32(word);
}

INLINE vector lane_numbers(void) {
    return (vector)(int16x8_t){0, 1, 2, 3, 4, 5, 6, 7};
}

/* Each 16-bit lane times factor / 2^15, rounded. */
INLINE vector scale_rounded16(vector a, int factor) {
    return (vector)vqrdmulhq_n_s16((int16x8_t)a, (int16_t)factor);
}

INLINE vector least_unsigned16(vector a, vector b) {
    return (vector)vminq_u16((uint16x8_t)a, (uint16x8_t)b);
}

/* On AVX2 this hides a constant factor. Here the compiler does well with one. */
INLINE vector hidden(vector v) {
    return v;
}

/* Each bit from `set` where the mask has it, else from `clear`. */
INLINE vector blend(vector clear, vector set, vector mask) {
    return vbslq_s32((uint32x4_t)mask, set, clear);
}

/* An index above 15 gives zero. */
INLINE vector shuffle_bytes(vector v, vector indices) {
    return (vector)vqtbl1q_u8((uint8x16_t)v, (uint8x16_t)indices);
}

#include "vector_common.h"

#endif
