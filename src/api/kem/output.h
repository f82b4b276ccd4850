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

/* Where to make the piece at this offset: in its place if there is one, or else in `scratch`. */
static inline uint8_t *output_room(const ciphertext_output *out, size_t offset, uint8_t *scratch) {
    return out->written != NULL ? out->written + offset : scratch;
}

/* For a piece that was made where output_room said. */
static inline void output_made(ciphertext_output *out, size_t offset, const uint8_t *piece,
                               size_t length) {
    if (out->written == NULL) {
        out->difference |= ct_difference(out->expected + offset, piece, length);
    }
}

/* For a piece that was made anywhere else. */
static inline void output_put(ciphertext_output *out, size_t offset, const uint8_t *piece,
                              size_t length) {
    if (out->written != NULL) {
        memcpy(out->written + offset, piece, length);
    }
    output_made(out, offset, piece, length);
}

#endif
