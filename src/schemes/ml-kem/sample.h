/* ML-KEM's samplers. Each is started, so that its hashing can be shared, and later finished. */
#ifndef SAMPLE_H
#define SAMPLE_H

#include "ct.h"
#include "hash_queue.h"
#include "sizes.h"

typedef struct {
    uint8_t inputs[ML_K * ML_K][SEED_BYTES + 2];
    uint8_t bytes[ML_K * ML_K][3 * SHAKE128_RATE]; /* enough for 99 entries in 100 */
} matrix_streams;

typedef struct {
    uint8_t input[SEED_BYTES + 1];
    uint8_t bytes[POLY_BYTES(2 * ML_ETA1)];
} noise_stream;

#define matrix_start NAMESPACE(matrix_start)
CT_NOINLINE void matrix_start(matrix_streams *streams, hash_queue *queue, const uint8_t *seed,
                              int transposed);

/* ML_K entries. Its branches follow the public seed. */
#define sample_matrix_row NAMESPACE(sample_matrix_row)
CT_NOINLINE void sample_matrix_row(poly *row, size_t index, const matrix_streams *streams,
                                   hash_queue *queue);

/* `count` streams, the first `wide_count` for ML_ETA1 and the rest for ML_ETA2. */
#define noise_start NAMESPACE(noise_start)
CT_NOINLINE void noise_start(noise_stream *streams, size_t count, size_t wide_count,
                             hash_queue *queue, const uint8_t *seed);

/* Adds a binomial polynomial of width eta, which is ML_ETA1 or ML_ETA2. */
#define noise_add NAMESPACE(noise_add)
CT_NOINLINE void noise_add(poly *a, const noise_stream *stream, unsigned eta, hash_queue *queue);

#endif
