/* Hashes that a back end may compute side by side. Input and output must stay in place until the
 * output has been waited for. Portable C computes each at once. */
#ifndef QUEUE_H
#define QUEUE_H

#include "fips202.h"

typedef char hash_queue;

static inline void queue_init(hash_queue *queue) {
    *queue = 0;
}

static inline void queue_shake128(const hash_queue *queue, uint8_t *out, size_t outlen,
                                  const uint8_t *in, size_t inlen) {
    (void)queue, shake128(out, outlen, in, inlen);
}

static inline void queue_shake256(const hash_queue *queue, uint8_t *out, size_t outlen,
                                  const uint8_t *in, size_t inlen) {
    (void)queue, shake256(out, outlen, in, inlen);
}

static inline void queue_sha3_256(const hash_queue *queue, uint8_t *out, const uint8_t *in,
                                  size_t inlen) {
    (void)queue, sha3_256(out, in, inlen);
}

static inline void queue_wait(const hash_queue *queue, const uint8_t *out) {
    (void)queue, (void)out;
}

#endif
