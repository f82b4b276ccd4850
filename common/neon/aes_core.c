/* The AES instructions are an option of Armv8.0-A, which some Cortex-A72 parts lack. */
#include <arm_neon.h>

typedef uint32x4_t slice;

#include "aes_sliced.h"
