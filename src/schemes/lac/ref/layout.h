#ifndef LAYOUT_H
#define LAYOUT_H

#include <stdint.h>

#include "sizes.h"

typedef struct {
    int8_t coefficients[LAC_N];
} short_poly;

/* -s then s, so that x^i s starts at n - i. */
typedef struct {
    int8_t wrapped[2 * LAC_N];
} short_operand;

/* The operand and the noise, then the sampler's draws and entries, which outweigh a product. */
#define BACKEND_KEYPAIR_BYTES (sizeof(short_operand) + sizeof(short_poly) + 8 * DRAW_SLOTS)
#define BACKEND_ENCAPSULATE_BYTES BACKEND_KEYPAIR_BYTES
#define BACKEND_DECAPSULATE_BYTES (BACKEND_KEYPAIR_BYTES + CT_BYTES)
#define BACKEND_M4_FRAME_BYTES 1536

#endif
