#ifndef LAYOUT_H
#define LAYOUT_H

#include "kept_rows.h"
#include "sizes.h"

/* The polynomials that each operation holds, and a few for streams and scratch. */
#define BACKEND_KEYPAIR_BYTES ((2 * ML_L + 9) * sizeof(poly))
#define BACKEND_SIGN_BYTES (((KEPT_ROWS + 2) * ML_L + 2 * ML_K + 12) * sizeof(poly))
#define BACKEND_VERIFY_BYTES ((2 * ML_L + 9) * sizeof(poly))
#define BACKEND_M4_FRAME_BYTES 2048

#endif
