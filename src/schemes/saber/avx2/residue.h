#ifndef RESIDUE_H
#define RESIDUE_H

#include <stdint.h>

typedef int16_t residue; /* modulo each of two primes */

#endif
