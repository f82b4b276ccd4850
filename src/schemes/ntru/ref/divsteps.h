/* Inversion modulo (2 or 3, Phi) by bitsliced divsteps (Bernstein and Yang), in 32-bit words.
 * invert.c cuts the steps into batches, and portable C or a generated kernel runs each batch.
 *
 * Start from (f, g) = (Phi, a), leading coefficients in the top bit, and (v, r) = (0, 1). A step
 * adds to g the multiple of f that cancels its top bit, and shifts it up; if delta is positive and
 * that bit was set, the old g becomes f. (v, r) follows suit. After STEPS, f is a unit, and v is
 * the inverse times that unit.
 *
 * A column holds 32 coefficients of each: modulo 2 the words f, g, and modulo 3 the words
 * "f is not zero", "f is negative", and likewise g. The sign of a zero is arbitrary.
 */
#ifndef DIVSTEPS_H
#define DIVSTEPS_H

#include "backend.h"
#include "ct.h"

#define STEPS (2 * STORED) /* one more than needed, so that they come in pairs */
#define FG_COLUMNS (((size_t)NTRU_N + 31) / 32)
#define VR_COLUMNS (STEPS / 32 + 2)

/* The same steps, an even number, on two ranges of columns. The column below each range may be
 * overwritten. */
typedef struct {
    uint32_t *fg_end;
    size_t fg_columns;
    uint32_t *vr_end;
    size_t vr_columns;
    size_t steps;
} divstep_batch;

/* Each returns the new delta. */
#define divsteps_2 NAMESPACE(divsteps_2)
CT_NOINLINE uint32_t divsteps_2(const divstep_batch *batch, uint32_t delta);

#define divsteps_3 NAMESPACE(divsteps_3)
CT_NOINLINE uint32_t divsteps_3(const divstep_batch *batch, uint32_t delta);

#endif
