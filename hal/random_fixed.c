/* A cheap stream that is the same in every run, for benchmarks and for boards with no RNG.
 * It is not random: nothing made from it is secret. */
#include "randombytes.h"

#include <string.h>

static uint64_t next_word(void) {
    static uint64_t state = 0x0123456789ABCDEF;
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return state;
}

int randombytes(uint8_t *out, size_t length) {
    uint64_t word = next_word();
    for (; length >= sizeof word; length -= sizeof word, out += sizeof word) {
        memcpy(out, &word, sizeof word);
        word = next_word();
    }
    memcpy(out, &word, length);
    return 0;
}
