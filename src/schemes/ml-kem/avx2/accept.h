/* What ml-common/ref/accept.h describes, for candidates of 12 bits. */
#ifndef ACCEPT_H
#define ACCEPT_H

#include "compaction.h"
#include "fields.h"
#include "fips202.h"
#include "ring.h"

#define MOST_VECTORS (3 * SHAKE128_RATE / FIELDS_BYTES(12))

/* The candidates that the mask keeps move to the front. All eight are stored, and those counted. */
INLINE coefficient *append(coefficient *next, __m128i values, uint32_t mask) {
    store_half(next, _mm_shuffle_epi8(values, load_half(compaction[mask])));
    return next + compaction_count[mask];
}

/* A stream's first three blocks, whole: going on past ML_N costs less than a branch that stops. */
INLINE size_t accept_quickly(poly *out, size_t count, const uint8_t **bytes, const uint8_t *end) {
    coefficient accepted[MOST_VECTORS * LANES] LINE_ALIGNED, *next = accepted;

    if (count > 0 || (size_t)(end - *bytes) != MOST_VECTORS * FIELDS_BYTES(12)) {
        return count;
    }
    UNROLLED for (size_t i = 0; i < MOST_VECTORS; i++) {
        vector values = shift_right16(fields_read(*bytes, i, 12), 4);
        vector below = greater16(splat16(ML_Q), values);
        uint32_t masks = (uint32_t)_mm256_movemask_epi8(_mm256_packs_epi16(below, below));
        next = append(next, low_half(values), masks & 0xFF);
        next = append(next, high_half(values), masks >> 24);
    }
    UNROLLED for (size_t i = 0; i < ML_N; i += LANES) {
        store(out->at + i, load(accepted + i));
    }
    *bytes = end;
    return next < accepted + ML_N ? (size_t)(next - accepted) : ML_N;
}

#endif
