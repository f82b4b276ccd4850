#ifndef RANDOM_NIST_H
#define RANDOM_NIST_H

#include <stdint.h>

#define NIST_SEED_BYTES 48

void random_nist_seed(const uint8_t seed[NIST_SEED_BYTES]);

#endif
