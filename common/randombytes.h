#ifndef RANDOMBYTES_H
#define RANDOMBYTES_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Supplied by the program that links a scheme. Returns 0 on success. */
int randombytes(uint8_t *out, size_t length);

#ifdef __cplusplus
}
#endif

#endif
