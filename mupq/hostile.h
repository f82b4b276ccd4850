/* What the two exercise programs share. They are for Valgrind and the sanitizers, and run every
 * operation on valid and on hostile bytes, in heap buffers of the exact size, at another offset in
 * each iteration. Under ANYRING_DECLASSIFY all randomness and the whole secret key are marked
 * undefined, so that each use in a branch or an address is reported. */
#ifndef HOSTILE_H
#define HOSTILE_H

#include "compat/crypto_declassify.h"
#include "report.h"

#ifdef ANYRING_DECLASSIFY
#define classify(bytes, length) ((void)VALGRIND_MAKE_MEM_UNDEFINED(bytes, length))
#else
#define classify(bytes, length) ((void)0)
#endif

#define FILLINGS 3 /* zeros, ones and noise */

void fill(uint8_t *bytes, size_t length, int filling);

/* A buffer that lasts for this iteration. */
uint8_t *allocate(size_t length);

/* The program defines this: one iteration. */
void exercise(void);

#endif
