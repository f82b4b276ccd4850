/* The keys that the fixed-weight sampler sorts, with AVX2. */
#include "backend.h"

#if !NTRU_HRSS
/* Four keys fill 15 bytes. Each is the rest of one word and the start of the next. */
void read_sort_keys(int32_t *keys, const uint8_t *in) {
    const vector up = _mm256_setr_epi32(2, 4, 6, 8, 2, 4, 6, 8);

    for (size_t i = 0; i < STORED; i += WORDS, in += SORT_KEY_BITS) {
        vector words = load_halves(in, in + SORT_KEY_BITS / 2);
        vector rests =
            _mm256_srlv_epi32(_mm256_slli_si256(words, 4), _mm256_sub_epi32(splat32(32), up));
        store(keys + i, (_mm256_sllv_epi32(words, up) | rests) & splat32(-4));
    }
}
#endif
