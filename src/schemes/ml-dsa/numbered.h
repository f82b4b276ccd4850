#ifndef NUMBERED_H
#define NUMBERED_H

#include <string.h>

#include "sizes.h"

/* The input of each stream: a seed, then a 16-bit number. */
static inline void numbered(uint8_t *input, const uint8_t *seed, size_t length, size_t number) {
    memcpy(input, seed, length);
    input[length] = (uint8_t)number;
    input[length + 1] = (uint8_t)(number >> 8);
}

#endif
