#ifndef LAYOUT_H
#define LAYOUT_H

#include <stdint.h>

typedef int16_t residue; /* modulo each of two primes */

#include "layout_vector.h"

#endif
