/* The SHAKE128 stream from which the matrix and the secrets are read. */
#ifndef XOF_H
#define XOF_H

#include "hash_queue.h"
#include "sizes.h"

/* Read with shake128_inc_squeeze, and end with shake128_inc_ctx_release. */
static inline void xof_start(shake128incctx *xof, const uint8_t *seed) {
    shake128_inc_init(xof);
    shake128_inc_absorb(xof, seed, SEED_BYTES);
    shake128_inc_finalize(xof);
}

/* Scalar code reads the matrix from its stream as it multiplies, and so keeps only the seed. */
typedef struct {
    const uint8_t *seed;
} matrix_source;

static inline void matrix_start(matrix_source *matrix, const hash_queue *queue,
                                const uint8_t *seed) {
    (void)queue;
    matrix->seed = seed;
}

#endif
