#ifndef ACCEPT_H
#define ACCEPT_H

#include "ring.h"

/* Rejection sampling modulo q lets vector code go first. That appends what it accepts to the
 * `count` coefficients so far, advances `bytes`, and returns the new count. Scalar code takes none.
 */
static inline size_t accept_quickly(const poly *out, size_t count, const uint8_t *const *bytes,
                                    const uint8_t *end) {
    (void)out, (void)bytes, (void)end;
    return count;
}

#endif
