/* The steps of ML-KEM that a back end provides, besides ring.h's transforms and queue.h. */
#ifndef BACKEND_H
#define BACKEND_H

#include "ct.h"
#include "layout.h" /* PREPARED_LENGTH */
#include "sizes.h"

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

/* The matrix and its streams, the noise and its streams, a prepared vector, and scratch. */
#define BACKEND_KEYPAIR_BYTES ((2 * ML_K * ML_K + 5 * ML_K + 4) * sizeof(poly))
#define BACKEND_ENCAPSULATE_BYTES BACKEND_KEYPAIR_BYTES
#define BACKEND_DECAPSULATE_BYTES (BACKEND_KEYPAIR_BYTES + 2 * CT_BYTES)
#define BACKEND_M4_FRAME_BYTES 2048

#endif
