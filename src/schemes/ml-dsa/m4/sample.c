#include "sample.h"

#include "numbered.h"

#define CANDIDATE_BYTES ((size_t)3)

/* `scratch` has room for the stream's input. */
static inline void start_entry(shake128incctx *xof, int32_t *scratch, const uint8_t *seed,
                               size_t row, size_t column) {
    numbered((uint8_t *)scratch, seed, SEED_BYTES, row << 8 | column);
    ct_declassify(scratch, SEED_BYTES); /* the seed is part of the public key */
    shake128_inc_init(xof);
    shake128_inc_absorb(xof, (uint8_t *)scratch, SEED_BYTES + 2);
    shake128_inc_finalize(xof);
}

/* The next CHUNK coefficients. Only one candidate in a thousand is rejected, so all are first taken
 * as they come. */
static inline void next_chunk(int32_t *chunk, shake128incctx *xof) {
    uint8_t *const bytes = (uint8_t *)(chunk + CHUNK) - CANDIDATE_BYTES * CHUNK;
    int32_t rejected = 0, *next = chunk;

    shake128_inc_squeeze(bytes, CANDIDATE_BYTES * CHUNK, xof);
    unpack_candidates(chunk, bytes, &rejected);
    if (rejected == 0) {
        return;
    }
#if !LEAST_MEMORY /* worth its flash only in a long chunk */
    while (*next < ML_Q) {
        next++;
    }
#endif
    for (const int32_t *candidate = next; candidate < chunk + CHUNK; candidate++) {
        *next = *candidate;
        next += *next < ML_Q;
    }
    while (next < chunk + CHUNK) {
        shake128_inc_squeeze((uint8_t *)next, CANDIDATE_BYTES, xof);
        *next &= 0x7FFFFF; /* this core is little-endian */
        next += *next < ML_Q;
    }
}

void add_entry_product(stored_poly *sum, const uint8_t *seed, size_t row, size_t column,
                       const poly *factor) {
    int32_t chunk[CHUNK];
    shake128incctx xof;

    start_entry(&xof, chunk, seed, row, column);
    for (size_t first = 0; first < ML_N; first += CHUNK) {
        next_chunk(chunk, &xof);
        ntt_multiply_add((void *)((uint8_t *)sum + STORED_BYTES * first), chunk,
                         factor->at + first);
    }
    shake128_inc_ctx_release(&xof);
}

#if !LEAST_MEMORY
void sample_entry(poly *entry, const uint8_t *seed, size_t row, size_t column) {
    shake128incctx xof;

    start_entry(&xof, entry->at, seed, row, column);
    next_chunk(entry->at, &xof);
    shake128_inc_ctx_release(&xof);
}
#endif
