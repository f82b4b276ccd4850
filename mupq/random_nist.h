#ifndef RANDOM_NIST_H
#define RANDOM_NIST_H

#include <stddef.h>
#include <stdint.h>

#define NIST_SEED_BYTES 48

void random_nist_seed(const uint8_t seed[NIST_SEED_BYTES]);
void random_nist_draw(uint8_t *out, size_t length);

#endif
