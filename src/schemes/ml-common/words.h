/* Polynomials as little-endian strings of equal fields, a word at a time. With a constant width,
 * each loop below unrolls into shifts. */
#ifndef WORDS_H
#define WORDS_H

#include <string.h>

#include "ring.h"

/* Vector code needs a constant width even at -Os: a variable one would leave divisions in it. */
#if defined(__GNUC__) && defined(__OPTIMIZE__) && SIZE_MAX > UINT32_MAX &&                         \
    (!defined(__OPTIMIZE_SIZE__) || defined(__aarch64__) || defined(__AVX2__))
#define SPECIALISED static inline __attribute__((always_inline))
#define STRAIGHT _Pragma("GCC unroll 32")
#else
#define SPECIALISED static inline
#define STRAIGHT
#endif

#define GROUP 32 /* fields, which fill whole 32-bit words */

static inline uint32_t read_word(const uint8_t *in) {
    return in[0] | (uint32_t)in[1] << 8 | (uint32_t)in[2] << 16 | (uint32_t)in[3] << 24;
}

static inline void write_word(uint8_t *out, uint32_t word) {
#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
    memcpy(out, &word, sizeof word);
#else
    for (size_t k = 0; k < sizeof word; k++) {
        out[k] = (uint8_t)(word >> 8 * k);
    }
#endif
}

/* Each coefficient must lie in [0, 2^width). */
SPECIALISED void pack_by_words(uint8_t *restrict out, const poly *restrict a, int width) {
    for (const coefficient *group = a->at; group < a->at + ML_N; group += GROUP) {
        uint32_t word = 0;
        STRAIGHT for (int k = 0; k < GROUP; k++) {
            int start = k * width % 32;
            word |= (uint32_t)group[k] << start;
            if (start + width >= 32) {
                write_word(out, word);
                out += 4;
                word = start + width > 32 ? (uint32_t)group[k] >> (32 - start) : 0;
            }
        }
    }
}

SPECIALISED void unpack_by_words(poly *restrict a, const uint8_t *restrict in, int width) {
    for (coefficient *group = a->at; group < a->at + ML_N;
         group += GROUP, in += (size_t)4 * width) {
        STRAIGHT for (int k = 0; k < GROUP; k++) {
            const uint8_t *word = in + (size_t)(k * width / 32) * 4;
            int start = k * width % 32;
            uint32_t field = read_word(word) >> start;
            if (start + width > 32) {
                field |= read_word(word + 4) << (32 - start);
            }
            group[k] = (coefficient)(field & ((UINT32_C(1) << width) - 1));
        }
    }
}

#endif
