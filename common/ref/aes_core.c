#include <stdint.h>

typedef uint32_t slice;

#include "aes_sliced.h"
