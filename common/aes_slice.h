/* The word of the bitsliced AES. An instruction set's folder may replace this file. */
#ifndef AES_SLICE_H
#define AES_SLICE_H

#include <stdint.h>

typedef uint32_t slice;

#endif
