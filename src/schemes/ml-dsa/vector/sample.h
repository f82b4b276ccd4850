/* The public matrix. Its seed is part of the public key, so its sampler may branch. */
#ifndef SAMPLE_H
#define SAMPLE_H

#include "backend.h"

/* One entry of the matrix, on its way. */
typedef struct {
    uint8_t input[SEED_BYTES + 2];
    uint8_t bytes[5 * SHAKE128_RATE];
} entry_stream;

/* ExpandA (algorithm 32), row after row. The streams take turns, and run ahead into the next row,
 * so that the queue stays full. They share it with whatever else is put in it. */
typedef struct {
    hash_queue *queue;
    const uint8_t *seed;
    const expanded_matrix *expanded; /* unless this is NULL, nothing is sampled */
    size_t row, column;              /* of the next entry to start */
    size_t turn;                     /* the stream of the next entry to finish */
    entry_stream streams[QUEUE_WIDTH];
} matrix_source;

#define matrix_start NAMESPACE(matrix_start)
CT_NOINLINE void matrix_start(matrix_source *matrix, hash_queue *queue, const uint8_t *seed,
                              const expanded_matrix *expanded);

/* Writes ML_L entries. */
#define sample_matrix NAMESPACE(sample_matrix)
CT_NOINLINE void sample_matrix(poly *row, matrix_source *matrix);

/* Rows come in order. One that is sampled goes in `room`. */
static inline const poly *next_row(poly room[ML_L], matrix_source *matrix, size_t row) {
    if (matrix->expanded != NULL) {
        return matrix->expanded->rows[row];
    }
    sample_matrix(room, matrix);
    return room;
}

#endif
