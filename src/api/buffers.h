/* The caller's buffers. */
#ifndef BUFFERS_H
#define BUFFERS_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Whether two arrays share a byte. As integers, addresses in different objects may be compared. */
static inline int overlap(const void *a, size_t a_length, const void *b, size_t b_length) {
    return (uintptr_t)a - (uintptr_t)b < b_length || (uintptr_t)b - (uintptr_t)a < a_length;
}

/* Zeroes the output of an operation that has failed. */
static inline void clear_if(int failed, uint8_t *out, size_t length) {
    if (failed) {
        memset(out, 0, length);
    }
}

#endif
