/* What the hash functions and AES share: their namespace, and the hook that times them. */
#ifndef ANYRING_SYMMETRIC_H
#define ANYRING_SYMMETRIC_H

#ifndef ANYRING_BACKEND
#define ANYRING_BACKEND ref
#endif

#ifndef ANYRING_HASHING_NAME /* libanyring holds more than one hashing for an instruction set */
#define ANYRING_HASHING_NAME ANYRING_BACKEND
#endif

#ifndef SYMMETRIC_NAMESPACE
#define SYMMETRIC_PASTE(backend, name) anyring_##backend##_##name
#define SYMMETRIC_EXPAND(backend, name) SYMMETRIC_PASTE(backend, name)
#define SYMMETRIC_NAMESPACE(name) SYMMETRIC_EXPAND(ANYRING_HASHING_NAME, name)
#endif

/* The Keccak of `avx2` on AVX-512. A build may also ask for it alone, as libanyring does. */
#if defined(__AVX512F__) && defined(__AVX512VL__) && !defined(ANYRING_KECCAK_AVX512)
#define ANYRING_KECCAK_AVX512
#endif

/* For the cores, whose helpers take constants. */
#define SYMMETRIC_INLINE static inline __attribute__((always_inline))

/* PROFILED(statements) runs them, and in the `hashing` program adds their time to its total. */
#if defined(PROFILE_HASHING) && !defined(__ASSEMBLER__)
#include "hal.h"
extern unsigned long long hash_cycles;
#define PROFILED(...)                                                                              \
    do {                                                                                           \
        uint64_t profile_start = hal_get_time();                                                   \
        __VA_ARGS__;                                                                               \
        hash_cycles += hal_get_time() - profile_start;                                             \
    } while (0)
#else
#define PROFILED(...)                                                                              \
    do {                                                                                           \
        __VA_ARGS__;                                                                               \
    } while (0)
#endif

#endif
