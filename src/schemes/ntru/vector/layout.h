/* The layout of the back ends with vectors. */
#ifndef LAYOUT_H
#define LAYOUT_H

#include "kernels.h"
#include "poly.h"

typedef struct {
    int16_t diagonals[2 * TOEPLITZ_LENGTH] LINE_ALIGNED;
} factor;

#define SORT_ROOM ((size_t)(NTRU_N <= 512 ? 512 : 1024))

/* A product modulo 3 has a factor of its own, and outweighs every other step. */
#define BACKEND_STEP_BYTES (sizeof(factor) + 3 * sizeof(poly) + TOEPLITZ_STACK_BYTES)

#endif
