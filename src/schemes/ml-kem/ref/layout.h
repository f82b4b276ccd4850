#ifndef LAYOUT_H
#define LAYOUT_H

#include "hash_queue.h"
#include "sizes.h"

/* A stream for each entry of the matrix, all begun at once. */
typedef struct {
    hash_queue *queue;
    uint8_t inputs[ML_K * ML_K][SEED_BYTES + 2];
    uint8_t bytes[ML_K * ML_K][3 * SHAKE128_RATE]; /* enough for 99 entries in 100 */
} matrix_source;

typedef struct {
    uint8_t input[SEED_BYTES + CT_BYTES], key[SEED_BYTES];
} rejection_job;

/* The matrix and its streams, the noise and its streams, a prepared vector, and scratch. */
#define BACKEND_KEYPAIR_BYTES ((2 * ML_K * ML_K + 5 * ML_K + 4) * sizeof(poly))
#define BACKEND_ENCAPSULATE_BYTES BACKEND_KEYPAIR_BYTES
#define BACKEND_DECAPSULATE_BYTES (BACKEND_KEYPAIR_BYTES + sizeof(rejection_job))
#define BACKEND_M4_FRAME_BYTES 2048

#endif
