/* Products of transformed polynomials (FIPS 204, algorithms 45 and 48). */
#ifndef PRODUCTS_H
#define PRODUCTS_H

#include "ntt.h"

/* Products over R of transformed polynomials, of magnitude below q: of two, and of two vectors of
 * ML_L, the first in [0, q). */
#define ntt_product NAMESPACE(ntt_product)
CT_NOINLINE void ntt_product(coefficient *out, const coefficient *a, const coefficient *b);

#define ntt_inner_product NAMESPACE(ntt_inner_product)
CT_NOINLINE void ntt_inner_product(coefficient *out, const coefficient *a, const coefficient *b);

/* The back end sees a vector as one array. */
static inline void inner_product(poly *out, const poly *row, const poly *column) {
    ntt_inner_product(out->at, (const coefficient *)row, (const coefficient *)column);
}

#endif
