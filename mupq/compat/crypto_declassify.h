/* SUPERCOP's and pqm4's way to mark bytes as public. Under ANYRING_DECLASSIFY it tells Valgrind. */
#ifndef CRYPTO_DECLASSIFY_H
#define CRYPTO_DECLASSIFY_H

#ifdef ANYRING_DECLASSIFY
#include <valgrind/memcheck.h>
#define crypto_declassify(bytes, length) ((void)VALGRIND_MAKE_MEM_DEFINED(bytes, length))
#else
#define crypto_declassify(bytes, length) ((void)0)
#endif

#endif
