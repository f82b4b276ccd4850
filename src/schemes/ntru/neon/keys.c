/* The keys that the fixed-weight sampler sorts, with Neon. */
#include "backend.h"

#if !NTRU_HRSS
/* Four keys fill 15 bytes. Each is the rest of one word and the start of the next. */
void read_sort_keys(int32_t *keys, const uint8_t *in) {
    const int32x4_t up = {2, 4, 6, 8};

    for (size_t i = 0; i < STORED; i += WORDS, in += SORT_KEY_BITS / 2) {
        uint32x4_t words = (uint32x4_t)load(in);
        uint32x4_t rests = vshlq_u32(vextq_u32(vdupq_n_u32(0), words, 3), up - 32);
        store(keys + i, (vector)(vshlq_u32(words, up) | rests) & splat32(-4));
    }
}
#endif
