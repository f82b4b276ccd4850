/* Where key generation sends t, row by row. The check of a secret key takes the same path. */
#ifndef T_OUTPUT_H
#define T_OUTPUT_H

#include "fips202.h"
#include "sizes.h"

typedef struct {
    uint8_t *pk, *sk;        /* t1 and t0 go into these keys; if they are NULL ... */
    const uint8_t *expected; /* ... t0 is compared with this secret key's */
    uint32_t difference;     /* stays zero while the two agree */
    shake256incctx pk_hash;
} t_output;

/* For a back end that adds t1 to the hash of pk itself. */
#define t_store NAMESPACE(t_store)
CT_NOINLINE void t_store(t_output *out, size_t row, const uint8_t *t1, const uint8_t *t0);

static inline void t_put(t_output *out, size_t row, const uint8_t *t1, const uint8_t *t0) {
    shake256_inc_absorb(&out->pk_hash, t1, POLY_BYTES(T1_BITS));
    t_store(out, row, t1, t0);
}

#endif
