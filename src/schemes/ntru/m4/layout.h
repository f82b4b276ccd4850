#ifndef LAYOUT_H
#define LAYOUT_H

#include "kernels.h"
#include "poly.h"

typedef union {
    int16_t evaluated[2 * PREPARED_WORDS];
    int32_t transformed[PREPARED_WORDS];
} factor;

#define multiply_9_bits multiply_any

#define SORT_ROOM STORED

/* The Toeplitz product's scratch outweighs every other step's. */
#define BACKEND_STEP_BYTES ANY_MULTIPLY_STACK_BYTES
#define BACKEND_M4_FRAME_BYTES 384

#endif
