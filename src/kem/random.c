#include "kem.h"
#include "randombytes.h"

int kem_random(uint8_t *out, size_t length) {
#if defined(SUPERCOP)
    randombytes(out, length);
    return 0;
#else
    return randombytes(out, length);
#endif
}
