/* Constant-time masks, compare and select, for every family. */
#ifndef CT_H
#define CT_H

#include <stddef.h>
#include <stdint.h>

#include "namespace.h"

#if defined(__GNUC__)
#define CT_NOINLINE __attribute__((noinline))
#else
#define CT_NOINLINE
#endif

/* Marks bytes that derive from secrets as public. Each use gives its reason. */
#if defined(SUPERCOP) || defined(ANYRING_DECLASSIFY)
#include "crypto_declassify.h"
#define ct_declassify(pointer, length) crypto_declassify((void *)(pointer), length)
#else
#define ct_declassify(pointer, length) ((void)(pointer), (void)(length))
#endif

/* Returns x, but hides its value, so that the compiler cannot turn a mask into a branch. */
static inline uint32_t ct_barrier(uint32_t x) {
#if defined(__GNUC__)
    __asm__("" : "+r"(x));
    return x;
#else
    volatile uint32_t hidden = x;
    return hidden;
#endif
}

/* All ones if bit 31 of x is set, else zero. */
static inline uint32_t ct_mask_negative(uint32_t x) {
    return ct_barrier(0U - (ct_barrier(x) >> 31));
}

/* All ones if x is not zero, else zero. */
static inline uint32_t ct_mask_nonzero(uint32_t x) {
    return ct_mask_negative(x | (0U - x));
}

/* All ones if this bit of the word is set, else zero. */
static inline uint32_t ct_mask_bit(uint32_t word, size_t bit) {
    return ct_barrier(0U - (word >> bit & 1));
}

/* Returns zero if the strings are equal, and otherwise any other value. */
#define ct_difference NAMESPACE(ct_difference)
uint32_t ct_difference(const uint8_t *a, const uint8_t *b, size_t length);

/* Copies if condition is any value but zero. */
#define ct_copy_if NAMESPACE(ct_copy_if)
void ct_copy_if(uint8_t *out, const uint8_t *in, size_t length, uint32_t condition);

#endif
