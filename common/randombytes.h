#ifndef RANDOMBYTES_H
#define RANDOMBYTES_H

#include <stddef.h>
#include <stdint.h>

/* Supplied by the program that links a scheme. Returns 0 on success. */
int randombytes(uint8_t *out, size_t length);

#endif
