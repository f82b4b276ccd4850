/* Written by `anyring generate`, which may replace this file. */
#ifndef ANYRING_KERNEL_POLY_MUL_H
#define ANYRING_KERNEL_POLY_MUL_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* out = a b in x^16 + 1 modulo 97, big x big. NTT of x^16 + 1 by (2x2) to degree 4, modulo 97.
 *   out[16]: out +-48
 *   a[16]: in +-48
 *   b[16]: in +-48
 * Operands of several products lie one after another. `out` may be `a` or `b`.
 * It leaves 160 bytes of scratch on the stack, unwiped. */
void poly_mul(int16_t *out, const int16_t *a, const int16_t *b);

#ifdef __cplusplus
}
#endif

#endif
