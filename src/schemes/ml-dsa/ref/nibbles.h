#ifndef NIBBLES_H
#define NIBBLES_H

#include "sizes.h"

/* As with accept.h, vector code goes first in sampling a secret. It appends the nibbles that it
 * accepts, advances `count`, and returns how many it has read: a multiple of 8. */
static inline size_t accept_nibbles_quickly(const poly *out, const size_t *count,
                                            const uint8_t *bytes, size_t length) {
    (void)out, (void)count, (void)bytes, (void)length;
    return 0;
}

#endif
