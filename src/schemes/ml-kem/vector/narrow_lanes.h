/* ML-KEM's coefficients are 16-bit lanes already. */
#ifndef NARROW_LANES_H
#define NARROW_LANES_H

#include "vector.h"

#define load_narrow load
#define store_narrow store

#endif
