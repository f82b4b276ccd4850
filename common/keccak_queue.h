/* SHA-3 or SHAKE computations that share their permutations. For `avx2` and `neon`.
 *
 * Adding a job does no work. Waiting for one advances all, side by side while enough are
 * unfinished. A job's input and output must stay in place until it has been waited for. */
#ifndef KECCAK_QUEUE_H
#define KECCAK_QUEUE_H

#include <stddef.h>
#include <stdint.h>

#include "fips202.h"
#include "keccakf1600.h"

#if defined(ANYRING_KECCAK_HOOK)
#error "vector code permutes several states at once, so it takes no Keccak hook. Take ref"
#endif

#if defined(ANYRING_KECCAK_AVX512)
#define KECCAK_JOBS 8
#elif defined(__aarch64__) && !defined(__ARM_FEATURE_SHA3)
#define KECCAK_JOBS 3
#else
#define KECCAK_JOBS 4
#endif
#define KECCAK_COLUMNS (KECCAK_JOBS > 4 ? 8 : 4) /* room for states */

typedef struct {
    const uint8_t *name; /* the start of the output */
    const uint8_t *in;
    uint8_t *out;
    size_t in_left, out_left; /* the job is over when no output is left */
    size_t rate;
    uint8_t suffix;        /* zero once the input is padded */
    keccak_sponge *sponge; /* of a job that only absorbs: its state goes back there */
} keccak_job;

typedef struct {
    uint64_t states[KECCAK_LANES][KECCAK_COLUMNS] __attribute__((aligned(8 * KECCAK_COLUMNS)));
    keccak_job jobs[KECCAK_JOBS];
} keccak_queue;

#define keccak_permute_side_by_side SYMMETRIC_NAMESPACE(keccak_permute_side_by_side)
void keccak_permute_side_by_side(uint64_t states[KECCAK_LANES][KECCAK_COLUMNS]);

#if defined(__aarch64__) || defined(ANYRING_KECCAK_AVX512)
/* The first half of the states only. */
#define keccak_permute_half SYMMETRIC_NAMESPACE(keccak_permute_half)
void keccak_permute_half(uint64_t states[KECCAK_LANES][KECCAK_COLUMNS]);
#endif

/* A caller that was compiled for a queue of another size does not link. */
#if defined(ANYRING_KECCAK_AVX512)
#define keccak_queue_init SYMMETRIC_NAMESPACE(keccak_queue_init_eight)
#else
#define keccak_queue_init SYMMETRIC_NAMESPACE(keccak_queue_init)
#endif
void keccak_queue_init(keccak_queue *queue);

/* `rate` is one of fips202.h's, and `suffix` is SHAKE_SUFFIX or SHA3_SUFFIX. If the queue is full,
 * it runs until one of its jobs is over. */
#define keccak_queue_add SYMMETRIC_NAMESPACE(keccak_queue_add)
void keccak_queue_add(keccak_queue *queue, uint8_t *out, size_t outlen, const uint8_t *in,
                      size_t inlen, size_t rate, uint8_t suffix);

/* Adds a job that does what the sponge's `_inc_absorb` would. Its `out` is the sponge, which must
 * not be touched until it has been waited for. */
#define keccak_queue_absorb SYMMETRIC_NAMESPACE(keccak_queue_absorb)
void keccak_queue_absorb(keccak_queue *queue, keccak_sponge *sponge, const uint8_t *in,
                         size_t inlen, size_t rate);

#define keccak_queue_is_pending SYMMETRIC_NAMESPACE(keccak_queue_is_pending)
int keccak_queue_is_pending(const keccak_queue *queue, const uint8_t *out);

/* Returns once the job that was given this `out` is over. */
#define keccak_queue_wait SYMMETRIC_NAMESPACE(keccak_queue_wait)
void keccak_queue_wait(keccak_queue *queue, const uint8_t *out);

#endif
