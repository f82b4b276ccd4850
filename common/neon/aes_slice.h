/* The AES instructions are an option of Armv8.0-A, which some Cortex-A72 parts lack. */
#ifndef AES_SLICE_H
#define AES_SLICE_H

#include <arm_neon.h>

typedef uint32x4_t slice;

#if defined(__ARM_FEATURE_AES)
#define AES_INSTRUCTIONS /* aes_instructions.c takes the place of aes_core.c */
#endif

#endif
