/* Hashes that are asked for now and waited for later, so that vector code can compute several side
 * by side. Input and output must stay in place until the output has been waited for. Scalar code
 * gains nothing by waiting, and computes each at once. */
#ifndef HASH_QUEUE_H
#define HASH_QUEUE_H

#include "fips202.h"

typedef struct {
    char unused;
} hash_queue;
#define QUEUE_WIDTH 1 /* hashes that advance together */

#define queue_init(queue) ((queue)->unused = 0)
#define queue_shake128(queue, out, outlen, in, inlen)                                              \
    ((void)(queue), shake128(out, outlen, in, inlen))
#define queue_shake256(queue, out, outlen, in, inlen)                                              \
    ((void)(queue), shake256(out, outlen, in, inlen))
#define queue_sha3_256(queue, out, in, inlen) ((void)(queue), sha3_256(out, in, inlen))
#define queue_sha3_512(queue, out, in, inlen) ((void)(queue), sha3_512(out, in, inlen))
/* Goes on with an incremental hash of rate 136. Its context stands for the output. */
#define queue_absorb256(queue, ctx, in, inlen) ((void)(queue), shake256_inc_absorb(ctx, in, inlen))
#define queue_is_pending(queue, out) ((void)(queue), (void)(out), 0)
#define queue_wait(queue, out) ((void)(queue), (void)(out))

#endif
