/* On a little-endian machine the state is its bytes. The permutation is generated assembly. */
#include "keccakf1600.h"

#include <string.h>

/* A lane at a time: the permutation wrote it so, and a wider load would wait for those stores. */
void KeccakF1600_StateXORBytes(uint64_t *state, const uint8_t *in, unsigned int offset,
                               unsigned int length) {
    uint8_t *bytes = (uint8_t *)state + offset;
    for (; length >= 8; length -= 8, bytes += 8, in += 8) {
        uint64_t lane, addend;
        memcpy(&lane, bytes, 8);
        memcpy(&addend, in, 8);
        lane ^= addend;
        __asm__("" : "+r"(lane));
        memcpy(bytes, &lane, 8);
    }
    for (; length > 0; length--) {
        *bytes++ ^= *in++;
    }
}

void KeccakF1600_StateExtractBytes(const uint64_t *state, uint8_t *out, unsigned int offset,
                                   unsigned int length) {
    memcpy(out, (const uint8_t *)state + offset, length);
}
