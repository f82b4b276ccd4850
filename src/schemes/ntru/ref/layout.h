#ifndef LAYOUT_H
#define LAYOUT_H

#include "poly.h"

/* b twice over, so that x^i b starts at n - i. */
typedef struct {
    uint16_t doubled[2 * NTRU_N];
} factor;

#define multiply_9_bits multiply_any

#define SORT_ROOM STORED

/* Sampling's coins and keys outweigh a product's factor and sums. */
#define BACKEND_STEP_BYTES (5 * sizeof(poly))
#define BACKEND_M4_FRAME_BYTES 1024

#endif
