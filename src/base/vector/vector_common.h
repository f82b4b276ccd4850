/* What GCC's and Clang's vector types give on any instruction set. Each vector.h ends with this. */
#ifndef VECTOR_COMMON_H
#define VECTOR_COMMON_H

typedef uint16_t unsigned_lanes __attribute__((vector_size(VECTOR_SIZE)));
typedef int16_t signed_lanes __attribute__((vector_size(VECTOR_SIZE)));

INLINE vector splat_word(const void *in) {
    int32_t word;
    memcpy(&word, in, sizeof word);
    return splat32(word);
}

INLINE vector add16(vector a, vector b) {
    return (vector)((unsigned_lanes)a + (unsigned_lanes)b);
}

INLINE vector subtract16(vector a, vector b) {
    return (vector)((unsigned_lanes)a - (unsigned_lanes)b);
}

INLINE vector multiply16(vector a, vector b) {
    return (vector)((unsigned_lanes)a * (unsigned_lanes)b);
}

INLINE vector equal16(vector a, vector b) {
    return (vector)((signed_lanes)a == (signed_lanes)b);
}

INLINE vector greater16(vector a, vector b) {
    return (vector)((signed_lanes)a > (signed_lanes)b);
}

INLINE vector shift_left16(vector a, int bits) {
    return (vector)((unsigned_lanes)a << bits);
}

INLINE vector shift_right16(vector a, int bits) {
    return (vector)((unsigned_lanes)a >> bits);
}

INLINE vector shift_signed16(vector a, int bits) {
    return (vector)((signed_lanes)a >> bits);
}

#endif
