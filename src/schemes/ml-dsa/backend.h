/* The steps of ML-DSA that a back end provides, besides ring.h's transforms and queue.h. */
#ifndef BACKEND_H
#define BACKEND_H

#include "ct.h"
#include "layout.h" /* KEPT_ROWS: how much of the matrix signing keeps */
#include "sizes.h"

/* Products over R of transformed polynomials, of magnitude below q: of two, and of two vectors of
 * ML_L, the first in [0, q). */
#define ntt_product NAMESPACE(ntt_product)
CT_NOINLINE void ntt_product(coefficient *out, const coefficient *a, const coefficient *b);

#define ntt_inner_product NAMESPACE(ntt_inner_product)
CT_NOINLINE void ntt_inner_product(coefficient *out, const coefficient *a, const coefficient *b);

/* The polynomials that each operation holds, and a few for streams and scratch. */
#define BACKEND_KEYPAIR_BYTES ((3 * ML_L + ML_K + 8) * sizeof(poly))
#define BACKEND_SIGN_BYTES (((KEPT_ROWS + 4) * ML_L + 4 * ML_K + 8) * sizeof(poly))
#define BACKEND_M4_FRAME_BYTES 2048

#endif
