/* LAC's byte layouts, derived from params.h. */
#ifndef SIZES_H
#define SIZES_H

#include <stddef.h>

#include "params.h"

#define SEED_BYTES ((size_t)32) /* also a hash */
#define WEIGHT ((size_t)2 * LAC_HALF_WEIGHT)

/* A codeword is the message, then its parity. Each bit is sent twice, CODE_BITS apart. */
#define CODE_BYTES ((size_t)LAC_MESSAGE_BYTES + LAC_PARITY_BYTES)
#define CODE_BITS (8 * CODE_BYTES)

/* A bit 1 adds this to its coefficient. The sum with the noise is taken on bytes, where -1 is 250,
 * and wraps at 256: so on noise of -1 it adds less. */
#define ONE_BIT (LAC_Q / 2)
#define ONE_BIT_ON_MINUS_ONE (ONE_BIT - (256 - LAC_Q))

/* pk: the seed of a, then b, with a byte for each coefficient. */
#define PK_B SEED_BYTES
#define PK_BYTES (PK_B + LAC_N)

/* sk: the positions of the secret's +1 and then its -1, in two bytes each, then pk. */
#define SK_PK (2 * WEIGHT)

/* ct: c1, then the top four bits of each coefficient of c2 that carries a bit. */
#define CT_C2 ((size_t)LAC_N)
#define CT_BYTES (CT_C2 + CODE_BITS)

/* The sampler's work area, in 16-bit slots: the draws accepted so far, then the next batch. A test
 * may ask for a smaller batch, since no seed exhausts the real one. */
#ifndef BATCH_DRAWS
#define BATCH_DRAWS ((size_t)LAC_DRAWS)
#endif
#define BATCH_SLOTS (((size_t)BATCH_DRAWS + 15) / 16 * 16)
#define DRAW_SLOTS (WEIGHT + BATCH_SLOTS)

#endif
