/* Vectors as 32-bit words, for the shared sorting and divsteps. Counts must be constants. */
#ifndef WORDS_H
#define WORDS_H

#include "invert_carryless.h"
#include "vector.h"

#define words_add _mm256_add_epi32
#define words_min _mm256_min_epi32
#define words_max _mm256_max_epi32

INLINE vector words_negative(vector v) {
    return _mm256_srai_epi32(v, 31);
}

INLINE vector first_word_only(int32_t word) {
    return _mm256_setr_epi32(word, 0, 0, 0, 0, 0, 0, 0);
}

/* The top bit of word 0, in every bit. */
INLINE vector first_bit_everywhere(vector v) {
    return _mm256_broadcastd_epi32(_mm_srai_epi32(low_half(v), 31));
}

/* Turns by one word. The word that wraps round is shifted a bit up, or in the second a bit down. */
INLINE vector words_towards_first(vector v) {
    return _mm256_sllv_epi32(
        _mm256_permutevar8x32_epi32(v, _mm256_setr_epi32(1, 2, 3, 4, 5, 6, 7, 0)),
        _mm256_setr_epi32(0, 0, 0, 0, 0, 0, 0, 1));
}

INLINE vector words_towards_last(vector v) {
    return _mm256_srlv_epi32(
        _mm256_permutevar8x32_epi32(v, _mm256_setr_epi32(7, 0, 1, 2, 3, 4, 5, 6)),
        first_word_only(1));
}

/* Word i becomes word i ^ flip, for a flip of 1, 2, 3 or 7. */
INLINE vector words_exchanged(vector v, int flip) {
    switch (flip) {
    case 1:
        return _mm256_shuffle_epi32(v, 0xB1);
    case 2:
        return _mm256_shuffle_epi32(v, 0x4E);
    case 3:
        return _mm256_shuffle_epi32(v, 0x1B);
    default:
        return _mm256_permute4x64_epi64(_mm256_shuffle_epi32(v, 0x1B), 0x4E);
    }
}

/* Word i from `set` if i & bit, else from `clear`. */
INLINE vector words_blend(vector clear, vector set, int bit) {
    switch (bit) {
    case 1:
        return _mm256_blend_epi32(clear, set, 0xAA);
    case 2:
        return _mm256_blend_epi32(clear, set, 0xCC);
    default:
        return _mm256_blend_epi32(clear, set, 0xF0);
    }
}

/* Of WORDS rows, to rows that lie `stride` words apart. */
INLINE void words_transpose(int32_t *out, size_t stride, const int32_t *in) {
    UNROLLED for (size_t half = 0; half < 2; half++, in += 4, out += 4 * stride) {
        vector rows[4], pairs[4];
        UNROLLED for (size_t i = 0; i < 4; i++) {
            rows[i] = load_halves(in + WORDS * i, in + WORDS * (i + 4));
        }
        UNROLLED for (size_t i = 0; i < 2; i++) {
            pairs[i] = _mm256_unpacklo_epi32(rows[2 * i], rows[2 * i + 1]);
            pairs[2 + i] = _mm256_unpackhi_epi32(rows[2 * i], rows[2 * i + 1]);
        }
        UNROLLED for (size_t i = 0; i < 4; i += 2) {
            store(out + stride * i, _mm256_unpacklo_epi64(pairs[i], pairs[i + 1]));
            store(out + stride * (i + 1), _mm256_unpackhi_epi64(pairs[i], pairs[i + 1]));
        }
    }
}

#endif
