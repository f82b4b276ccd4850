/* What ml-common/ref/packing.h describes. All of ML-KEM's fields are narrow. */
#ifndef PACKING_H
#define PACKING_H

#include "narrow_packing.h"

#define pack pack_narrow
#define unpack unpack_narrow

#endif
