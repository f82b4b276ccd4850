#ifndef LAYOUT_H
#define LAYOUT_H

#include "pair_poly.h"

#define PACKED_VECTORS 0

/* One polynomial of a transformed secret vector. */
typedef pair_poly vector_entry;

/* A secret vector and a row of the matrix, beside the sum and, in key generation, its noise. */
#define BACKEND_KEYPAIR_BYTES ((2 * ML_K + 2) * sizeof(pair_poly))
#define BACKEND_ENCAPSULATE_BYTES ((2 * ML_K + 1) * sizeof(pair_poly))
#define BACKEND_DECAPSULATE_BYTES BACKEND_ENCAPSULATE_BYTES
#define BACKEND_M4_FRAME_BYTES 1280

#endif
