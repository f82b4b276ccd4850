/* The permutations are generated assembly. */
#include "keccak_little_endian.h"
