/* pack(out, a, width) needs each coefficient in [0, 2^width), and unpack(a, in, width) gives such.
 */
#ifndef PACKING_H
#define PACKING_H

#include "words.h"

#define pack pack_by_words
#define unpack unpack_by_words

/* A back end may take some of the bytes that rejection sampling modulo q has yet to read. */
static inline size_t accept_quickly(const poly *out, size_t count, const uint8_t *const *bytes,
                                    const uint8_t *end) {
    (void)out, (void)bytes, (void)end;
    return count;
}

#endif
