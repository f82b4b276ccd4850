/* The layout of backend_vector.h. It needs the type `residue`, of which a transform is an array. */
#ifndef LAYOUT_VECTOR_H
#define LAYOUT_VECTOR_H

#include "fips202.h"
#include "keccak_queue.h"
#include "kernels.h"
#include "sizes.h"
#include "vector.h"

#define TRANSFORMED_SIZE (4 * (size_t)SABER_N / sizeof(residue))
#define EXPANDED_SIZE (2 * TRANSFORMED_SIZE)

typedef struct {
    int16_t coefficients[SABER_N] LINE_ALIGNED;
} poly;

typedef struct {
    residue expanded[SABER_RANK * EXPANDED_SIZE] LINE_ALIGNED;
} secret_vector;

/* The matrix is the longest job, so every other hash runs beside it. */
typedef struct {
    keccak_queue jobs;
    uint8_t matrix[SABER_RANK * VECTOR_BYTES(SABER_Q_BITS)];
} hash_queue;

static inline void queue_shake128(hash_queue *queue, uint8_t *out, size_t length,
                                  const uint8_t *seed) {
    keccak_queue_add(&queue->jobs, out, length, seed, SEED_BYTES, SHAKE128_RATE, SHAKE_SUFFIX);
}

static inline void queue_init(hash_queue *queue, const uint8_t *matrix_seed) {
    keccak_queue_init(&queue->jobs);
    queue_shake128(queue, queue->matrix, sizeof queue->matrix, matrix_seed);
}

static inline void queue_sha3_256(hash_queue *queue, uint8_t *out, const uint8_t *in,
                                  size_t length) {
    keccak_queue_add(&queue->jobs, out, 32, in, length, SHA3_256_RATE, SHA3_SUFFIX);
}

static inline void queue_sha3_512(hash_queue *queue, uint8_t *out, const uint8_t *in,
                                  size_t length) {
    keccak_queue_add(&queue->jobs, out, 64, in, length, SHA3_512_RATE, SHA3_SUFFIX);
}

static inline void queue_wait(hash_queue *queue, const uint8_t *out) {
    keccak_queue_wait(&queue->jobs, out);
}

/* The queue, the secret, a transformed row, and scratch polynomials. */
#define BACKEND_KEYPAIR_BYTES                                                                      \
    (sizeof(hash_queue) + sizeof(secret_vector) + (2 * SABER_RANK + 3) * sizeof(poly))
#define BACKEND_ENCAPSULATE_BYTES BACKEND_KEYPAIR_BYTES
#define BACKEND_DECAPSULATE_BYTES BACKEND_KEYPAIR_BYTES

#endif
