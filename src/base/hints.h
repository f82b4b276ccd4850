/* Hints to GCC and Clang, for the tuned back ends. */
#ifndef HINTS_H
#define HINTS_H

#define LINE_ALIGNED __attribute__((aligned(64))) /* for speed alone */
#define INLINE static inline __attribute__((always_inline))

/* Before a loop. Unrolling lets an array that it indexes live in registers. */
#if !defined(__OPTIMIZE__) /* GCC then warns of some hints that it ignores them */
#define ROLLED
#define UNROLLED
#elif defined(__clang__)
#define ROLLED _Pragma("GCC unroll 1")
#pragma clang diagnostic ignored "-Wpass-failed"
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define ROLLED _Pragma("GCC unroll 1")
#define UNROLLED _Pragma("GCC unroll 64")
#endif

/* Hides a table's contents, which the compiler would otherwise build from immediates. */
INLINE const void *opaque(const void *table) {
    __asm__("" : "+r"(table));
    return table;
}

#endif
