/* What the wipe needs of an implementation, where there is only the hashing. */
#ifndef NAMESPACE_H
#define NAMESPACE_H

#include "instruction_set.h"

#define NAMESPACE(name) anyring_native_##name

#endif
