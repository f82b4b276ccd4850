/* The SHAKE128 stream from which the matrix and the secrets are read. */
#ifndef XOF_H
#define XOF_H

#include "fips202.h"
#include "sizes.h"

/* Read with shake128_inc_squeeze, and end with shake128_inc_ctx_release. */
static inline void xof_start(shake128incctx *xof, const uint8_t *seed) {
    shake128_inc_init(xof);
    shake128_inc_absorb(xof, seed, SEED_BYTES);
    shake128_inc_finalize(xof);
}

#endif
