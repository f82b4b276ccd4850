/* High and low bits, hints, and the verdicts that decide whether an attempt is rejected. */
#ifndef ROUNDING_H
#define ROUNDING_H

#include "ct.h"
#include "sizes.h"

/* Decompose, from magnitudes below q: `a` becomes the low part. */
#define decompose NAMESPACE(decompose)
CT_NOINLINE void decompose(poly *restrict high, poly *restrict a);

/* Whether any magnitude is `bound` or more. Only the verdict becomes public. */
#define exceeds NAMESPACE(exceeds)
CT_NOINLINE int exceeds(const poly *a, coefficient bound);

/* Turns each of ML_K low parts, with its error added, into hints. The verdict, whether there are
 * more than ML_OMEGA, becomes public. */
#define too_many_hints NAMESPACE(too_many_hints)
CT_NOINLINE int too_many_hints(poly *restrict low, const poly *restrict high);

/* The hints of an accepted attempt are part of its signature. */
#define pack_hints NAMESPACE(pack_hints)
CT_NOINLINE void pack_hints(uint8_t *out, const poly *hints);

/* Whether these bytes are not what pack_hints could have written. */
#define hints_are_malformed NAMESPACE(hints_are_malformed)
CT_NOINLINE int hints_are_malformed(const uint8_t *hints);

/* UseHint, on one row, with hints that are well formed. */
#define use_hints NAMESPACE(use_hints)
CT_NOINLINE void use_hints(poly *high, poly *a, const uint8_t *hints, size_t row);

#endif
