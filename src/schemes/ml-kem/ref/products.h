/* Products of transformed vectors (FIPS 203, algorithms 11 and 12). */
#ifndef PRODUCTS_H
#define PRODUCTS_H

#include "ntt.h"
#include "prepared_length.h"

/* A transformed vector, with what the back end derives from it for any number of products. */
typedef struct {
    coefficient at[ML_K][PREPARED_LENGTH];
} prepared_vector;

/* `a` comes from ntt_forward, or has 12 bits. */
#define ntt_prepare NAMESPACE(ntt_prepare)
CT_NOINLINE void ntt_prepare(coefficient *out, const coefficient *a);

/* The inner product over R, of magnitude below 4 q, of ML_K polynomials of 12 bits and a prepared
 * vector. */
#define ntt_inner_product NAMESPACE(ntt_inner_product)
CT_NOINLINE void ntt_inner_product(coefficient *out, const coefficient *a, const coefficient *b);

#endif
