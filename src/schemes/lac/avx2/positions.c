/* From a secret key's positions to its polynomial, through bitmaps, with AVX2. */
#include "backend.h"

#define MAP_VECTORS (LAC_N / 256) /* in a bitmap of all positions */

/* Sets a bit for each of LAC_HALF_WEIGHT positions. Word w of vector m covers 256 m + 32 w on. */
INLINE void mark_positions(uint32_t *map, const uint8_t *positions) {
    const vector word_numbers = _mm256_setr_epi32(0, 32, 64, 96, 128, 160, 192, 224);
    uint32_t words[LAC_HALF_WEIGHT] LINE_ALIGNED, bits[MAP_VECTORS][LAC_HALF_WEIGHT] LINE_ALIGNED;
    vector marks[MAP_VECTORS] = {{0}};

    for (size_t i = 0; i < LAC_HALF_WEIGHT; i += 8) {
        vector eight = _mm256_cvtepu16_epi32(load_half(positions + 2 * i));
        vector shifts = eight & _mm256_set1_epi32((LAC_N - 1) & ~224);
        store(words + i, eight & _mm256_set1_epi32(224));
        UNROLLED for (int m = 0; m < MAP_VECTORS; m++) { /* a shift beyond 31 gives zero */
            store(bits[m] + i,
                  _mm256_sllv_epi32(_mm256_set1_epi32(1), shifts ^ _mm256_set1_epi32(256 * m)));
        }
    }
    _Pragma("GCC unroll 4") for (size_t i = 0; i < LAC_HALF_WEIGHT; i++) {
        vector word = _mm256_cmpeq_epi32(_mm256_set1_epi32((int)words[i]), word_numbers);
        UNROLLED for (size_t m = 0; m < MAP_VECTORS; m++) {
            marks[m] |= word & _mm256_set1_epi32((int)bits[m][i]);
        }
    }
    memcpy(map, marks, sizeof marks);
}

void short_from_positions(short_poly *out, const uint8_t *positions) {
    uint32_t maps[2][LAC_N / 32] LINE_ALIGNED;

    ROLLED for (size_t sign = 0; sign < 2; sign++) {
        mark_positions(maps[sign], positions + sign * WEIGHT);
    }
    for (size_t i = 0; i < LAC_N / 32; i++) {
        vector plus = bits_to_bytes(maps[0][i]) & splat8(1);
        store(out->coefficients + VECTOR_SIZE * i, plus | bits_to_bytes(maps[1][i]));
    }
}
