#ifndef AES_SLICE_H
#define AES_SLICE_H

#include <stdint.h>

typedef uint32_t slice;

#if !defined(ANYRING_CACHED_SRAM)
#define AES_INDEXES_SRAM /* aes_indexed.c takes the place of aes_core.c */
#endif

#endif
