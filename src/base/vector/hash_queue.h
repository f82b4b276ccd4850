/* Hashes that are asked for now and waited for later, and computed side by side. Input and output
 * must stay in place until the output has been waited for. */
#ifndef HASH_QUEUE_H
#define HASH_QUEUE_H

#include "fips202.h"
#include "keccak_queue.h"

typedef keccak_queue hash_queue;
#define QUEUE_WIDTH KECCAK_JOBS

#define queue_init keccak_queue_init
#define queue_wait keccak_queue_wait
#define queue_is_pending keccak_queue_is_pending
#define queue_absorb256(...) keccak_queue_absorb(__VA_ARGS__, SHAKE256_RATE)
#define queue_shake128(...) keccak_queue_add(__VA_ARGS__, SHAKE128_RATE, SHAKE_SUFFIX)
#define queue_shake256(...) keccak_queue_add(__VA_ARGS__, SHAKE256_RATE, SHAKE_SUFFIX)
#define queue_sha3_256(queue, out, in, inlen)                                                      \
    keccak_queue_add(queue, out, 32, in, inlen, SHA3_256_RATE, SHA3_SUFFIX)
#define queue_sha3_512(queue, out, in, inlen)                                                      \
    keccak_queue_add(queue, out, 64, in, inlen, SHA3_512_RATE, SHA3_SUFFIX)

#endif
