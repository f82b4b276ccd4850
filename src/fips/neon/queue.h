/* The queue of ref/queue.h, on the side-by-side Keccak. */
#ifndef QUEUE_H
#define QUEUE_H

#include "fips202.h"
#include "keccak_queue.h"

typedef keccak_queue hash_queue;

#define queue_init keccak_queue_init
#define queue_wait keccak_queue_wait
#define queue_shake128(...) keccak_queue_add(__VA_ARGS__, SHAKE128_RATE, SHAKE_SUFFIX)
#define queue_shake256(...) keccak_queue_add(__VA_ARGS__, SHAKE256_RATE, SHAKE_SUFFIX)
#define queue_sha3_256(queue, out, in, inlen)                                                      \
    keccak_queue_add(queue, out, 32, in, inlen, SHA3_256_RATE, SHA3_SUFFIX)

#endif
