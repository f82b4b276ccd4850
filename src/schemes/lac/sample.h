/* Everything that LAC expands from a seed of SEED_BYTES, with AES-256 in counter mode. */
#ifndef SAMPLE_H
#define SAMPLE_H

#include "backend.h"
#include "ct.h"

#define SPLIT_SEEDS 3

#define split_seed NAMESPACE(split_seed)
CT_NOINLINE void split_seed(uint8_t seeds[SPLIT_SEEDS][SEED_BYTES], const uint8_t *seed);

/* n bytes below q. Its time depends on the seed, which must be public. */
#define sample_uniform NAMESPACE(sample_uniform)
CT_NOINLINE void sample_uniform(uint8_t *a, const uint8_t *seed);

#define sample_short NAMESPACE(sample_short)
CT_NOINLINE void sample_short(short_poly *out, const uint8_t *seed);

/* The same polynomial, as the secret key holds it. */
#define sample_positions NAMESPACE(sample_positions)
CT_NOINLINE void sample_positions(uint8_t *positions, const uint8_t *seed);

#endif
