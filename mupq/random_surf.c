/* The fixed stream of pqm4's testvectors program: Bernstein's SURF, keyed with the digits of pi. */
#include "randombytes.h"

#define BLOCK_BYTES 8
#define WORDS 12

static uint32_t key(unsigned index) {
    return (uint32_t)("31415926535897932384626433832795"[index] - '0');
}

static void surf(uint8_t block[BLOCK_BYTES], uint32_t number) {
    static const unsigned rotations[4] = {5, 7, 9, 13};
    uint32_t words[WORDS], sum = 0;
    for (unsigned i = 0; i < WORDS; i++) {
        words[i] = key(12 + i);
    }
    words[0] ^= number;
    for (unsigned j = 0; j < BLOCK_BYTES; j++) {
        block[j] = (uint8_t)key(24 + j);
    }
    for (unsigned round = 1; round <= 32; round++) {
        sum += 0x9E3779B9;
        for (unsigned i = 0; i < WORDS; i++) {
            uint32_t last = words[(i + WORDS - 1) % WORDS];
            unsigned by = rotations[i % 4];
            words[i] += ((last ^ key(i)) + sum) ^ (last << by | last >> (32 - by));
        }
        for (unsigned j = 0; j < BLOCK_BYTES && round % 16 == 0; j++) {
            block[j] ^= (uint8_t)words[j + 4];
        }
    }
}

int randombytes(uint8_t *out, size_t length) {
    static uint8_t block[BLOCK_BYTES];
    static uint32_t number, unused;
    for (size_t i = 0; i < length; i++) {
        if (unused == 0) {
            surf(block, ++number);
            unused = BLOCK_BYTES;
        }
        out[i] = block[--unused];
    }
    return 0;
}
