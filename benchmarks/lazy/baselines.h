#ifndef BASELINES_H
#define BASELINES_H

#include <stdint.h>

#ifndef MODULUS /* the runner sets all three */
#define MODULUS 12289U
#define DEGREE 1024U
#define NEGATED_INVERSE 4143984639U /* -1 / MODULUS modulo 2^32 */
#endif

/* The roots are in bit-reversed order, and for the constant-time form times 2^32. */
void naive_forward(uint32_t *x, const uint32_t *roots);
void naive_inverse(uint32_t *x, const uint32_t *roots);
void constant_forward(uint32_t *x, const uint32_t *roots);
void constant_inverse(uint32_t *x, const uint32_t *roots);

#endif
