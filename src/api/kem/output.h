/* Where encryption sends a ciphertext, piece by piece, so that re-encryption needs no copy. */
#ifndef OUTPUT_H
#define OUTPUT_H

#include <string.h>

#include "ct.h"

typedef struct {
    uint8_t *written;        /* the ciphertext goes here; if this is NULL ... */
    const uint8_t *expected; /* ... it is compared with this one */
    uint32_t difference;     /* stays zero while the two agree */
} ciphertext_output;

static inline void output_put(ciphertext_output *out, size_t offset, const uint8_t *piece,
                              size_t length) {
    if (out->written != NULL) {
        memcpy(out->written + offset, piece, length);
    } else {
        out->difference |= ct_difference(out->expected + offset, piece, length);
    }
}

#endif
