/* What ref/nibbles.h describes. */
#ifndef NIBBLES_H
#define NIBBLES_H

#include "compaction.h"
#include "sizes.h"
#include "vector.h"

/* The nibbles that the mask keeps move to the front. All eight are stored, and those counted. */
INLINE size_t append(poly *out, size_t count, __m128i nibbles, uint32_t mask) {
    __m128i kept = _mm_shuffle_epi8(nibbles, load_half(compaction[mask]));
    store(out->at + count, _mm256_cvtepu16_epi32(kept));
    return count + compaction_count[mask];
}

INLINE size_t accept_nibbles_quickly(poly *out, size_t *count, const uint8_t *bytes,
                                     size_t length) {
    size_t done = 0;
    for (; done + 8 <= length && *count + LANES <= ML_N; done += 8) {
        __m128i both = _mm_loadl_epi64((const void *)(bytes + done));
        __m128i spread = _mm_unpacklo_epi8(both, _mm_srli_epi16(both, 4)) & _mm_set1_epi8(15);
        __m128i small = _mm_cmplt_epi8(spread, _mm_set1_epi8(NIBBLE_LIMIT));
        uint32_t masks = (uint32_t)_mm_movemask_epi8(small);
        ct_declassify(&masks, sizeof masks); /* they tell nothing of an accepted value */
        vector nibbles = _mm256_cvtepu8_epi16(spread);
        *count = append(out, *count, low_half(nibbles), masks & 0xFF);
        *count = append(out, *count, high_half(nibbles), masks >> 8);
    }
    return 2 * done;
}

#endif
