#ifndef LAYOUT_H
#define LAYOUT_H

#include "kernels.h"
#include "sizes.h"

#define LEAST_MEMORY 0

/* A polynomial that waits in memory: here, in the form that it is worked on. */
#define STORED_BYTES 4 /* a coefficient */
typedef poly stored_poly;

#define SECRET_PAIRS ((ML_K + ML_L + 1) / 2)

/* What signing computes once for all its attempts: the matrix, and the transformed secrets. */
typedef struct {
    poly matrix[ML_K][ML_L];
    poly secret_pairs[SECRET_PAIRS];
} kept_key;

/* Each operation holds a transformed vector, and a few polynomials more. */
#define BACKEND_KEYPAIR_BYTES ((ML_L + 2) * sizeof(poly) + 512)
#define BACKEND_SIGN_BYTES (sizeof(kept_key) + (ML_K + ML_L + 1) * sizeof(poly) + 512)
#define BACKEND_VERIFY_BYTES ((ML_L + 3) * sizeof(poly))
#define BACKEND_M4_FRAME_BYTES 1280

#endif
