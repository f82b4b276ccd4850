/* The hash_queue of backend.h, for a back end that gains nothing by waiting. */
#ifndef QUEUE_IMMEDIATE_H
#define QUEUE_IMMEDIATE_H

#include "fips202.h"

typedef struct {
    const uint8_t *matrix_seed;
} hash_queue;

static inline void queue_init(hash_queue *queue, const uint8_t *matrix_seed) {
    queue->matrix_seed = matrix_seed;
}

static inline void queue_sha3_256(hash_queue *queue, uint8_t *out, const uint8_t *in,
                                  size_t length) {
    (void)queue;
    sha3_256(out, in, length);
}

static inline void queue_sha3_512(hash_queue *queue, uint8_t *out, const uint8_t *in,
                                  size_t length) {
    (void)queue;
    sha3_512(out, in, length);
}

static inline void queue_wait(hash_queue *queue, const uint8_t *out) {
    (void)queue, (void)out;
}

#endif
