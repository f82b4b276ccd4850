/* randombytes for images that Python calls into, where Python supplies the bytes. */
#include "randombytes.h"

#ifdef __ARM_ARCH_7EM__
/* The simulator stands in for it. Being naked, it is never inlined or specialised. */
__attribute__((naked, used, weak)) int randombytes(uint8_t *out __attribute__((unused)),
                                                   size_t length __attribute__((unused))) {
    __asm__("bx lr");
}
#else
int (*randombytes_source)(uint8_t *out, size_t length);

int randombytes(uint8_t *out, size_t length) {
    return randombytes_source(out, length);
}
#endif
