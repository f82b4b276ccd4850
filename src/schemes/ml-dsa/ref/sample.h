/* The public matrix. docs/security.md says why its sampler may branch. */
#ifndef SAMPLE_H
#define SAMPLE_H

#include "hash_queue.h"
#include "sizes.h"

/* ExpandA (algorithm 32), for these rows. Their hashing shares the queue with whatever is already
 * in it. */
#define sample_matrix NAMESPACE(sample_matrix)
CT_NOINLINE void sample_matrix(poly *entries, size_t first_row, size_t rows, const uint8_t *seed,
                               hash_queue *queue);

/* For rows that are asked for in order. It samples two at a time into `rows`, since ML_L may be odd
 * and streams run in pairs. ML_K is even. */
static inline const poly *matrix_row(poly *rows, size_t row, const uint8_t *seed,
                                     hash_queue *queue) {
    if (row % 2 == 0) {
        sample_matrix(rows, row, 2, seed, queue);
    }
    return rows + row % 2 * ML_L;
}

#endif
