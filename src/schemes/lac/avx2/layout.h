#ifndef LAYOUT_H
#define LAYOUT_H

#include "kernels.h"
#include "sizes.h"
#include "vector.h"

typedef struct {
    int8_t coefficients[LAC_N] LINE_ALIGNED;
} short_poly;

typedef struct {
    int16_t expanded[EXPANDED_LANES] LINE_ALIGNED;
} short_operand;

/* The operand and the noise, then the sampler's draws and their moves, which outweigh a product. */
#define BACKEND_KEYPAIR_BYTES (sizeof(short_operand) + sizeof(short_poly) + 8 * DRAW_SLOTS)
#define BACKEND_ENCAPSULATE_BYTES BACKEND_KEYPAIR_BYTES
#define BACKEND_DECAPSULATE_BYTES (BACKEND_KEYPAIR_BYTES + CT_BYTES)

#endif
