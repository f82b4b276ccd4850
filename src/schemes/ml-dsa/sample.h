/* ML-DSA's samplers. docs/security.md says why those that reject may branch. */
#ifndef SAMPLE_H
#define SAMPLE_H

#include "ct.h"
#include "hash_queue.h"
#include "sizes.h"

/* ExpandA, for these rows. Their hashing shares the queue with whatever is already in it. */
#define sample_matrix NAMESPACE(sample_matrix)
CT_NOINLINE void sample_matrix(poly *entries, size_t first_row, size_t rows, const uint8_t *seed,
                               hash_queue *queue);

/* ExpandS: s1, then s2. The seed has DIGEST_BYTES. */
#define sample_secrets NAMESPACE(sample_secrets)
CT_NOINLINE void sample_secrets(poly *out, const uint8_t *seed);

/* ExpandMask, for the attempt with this number. The seed has DIGEST_BYTES. */
#define sample_mask NAMESPACE(sample_mask)
CT_NOINLINE void sample_mask(poly *y, const uint8_t *seed, size_t attempt);

/* SampleInBall. */
#define sample_challenge NAMESPACE(sample_challenge)
CT_NOINLINE void sample_challenge(poly *c, const uint8_t *seed);

#endif
