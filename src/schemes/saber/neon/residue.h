#ifndef RESIDUE_H
#define RESIDUE_H

#include <stdint.h>

typedef int32_t residue; /* modulo one prime */

#endif
