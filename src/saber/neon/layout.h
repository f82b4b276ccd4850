#ifndef LAYOUT_H
#define LAYOUT_H

#include <stdint.h>

typedef int32_t residue; /* modulo one prime */

#include "layout_vector.h"

#endif
