/* SUPERCOP's and pqm4's way to mark bytes as public. Under ANYRING_DECLASSIFY it tells whatever
 * follows secrets: `anyring check` on a Cortex-M4, and Valgrind elsewhere. */
#ifndef CRYPTO_DECLASSIFY_H
#define CRYPTO_DECLASSIFY_H

#if !defined(ANYRING_DECLASSIFY)
#define crypto_declassify(bytes, length) ((void)0)
#elif defined(__ARM_ARCH_7EM__)
/* The core ignores this instruction, and no compiler emits it. */
#define crypto_declassify(bytes, length)                                                           \
    __extension__({                                                                                \
        __asm__ volatile("pli [%0, %1, lsl #3]"                                                    \
                         :                                                                         \
                         : "r"(bytes), "r"((unsigned)(length))                                     \
                         : "memory");                                                              \
    })
#else
#include <valgrind/memcheck.h>
#define crypto_declassify(bytes, length) ((void)VALGRIND_MAKE_MEM_DEFINED(bytes, length))
#endif

#endif
