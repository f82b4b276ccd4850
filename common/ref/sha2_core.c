/* The compression function of SHA-256 as FIPS 180-4 gives it. */
#include "sha2_core.h"

#include <stddef.h>

#include "sha2_choice.h"
#include "symmetric_words.h"

#if !defined(SHA2_INSTRUCTIONS)

static inline uint32_t big_sigma(uint32_t x, unsigned int a, unsigned int b, unsigned int c) {
    return rotate_right32(x, a) ^ rotate_right32(x, b) ^ rotate_right32(x, c);
}

static inline uint32_t small_sigma(uint32_t x, unsigned int a, unsigned int b, unsigned int shift) {
    return rotate_right32(x, a) ^ rotate_right32(x, b) ^ x >> shift;
}

/* Round `turn` of eight. The variables a to h stay where they are, and their names move. */
static inline void mix(uint32_t *v, unsigned int turn, uint32_t input) {
#define V(name) v[((name) - 'a' + 8 - turn) % 8]
    uint32_t choice = V('g') ^ (V('e') & (V('f') ^ V('g')));
    uint32_t majority = V('b') ^ ((V('a') ^ V('b')) & (V('b') ^ V('c')));
    uint32_t sum = V('h') + input + choice + big_sigma(V('e'), 6, 11, 25);
    V('d') += sum;
    V('h') = sum + majority + big_sigma(V('a'), 2, 13, 22);
#undef V
}

void sha256_compress(uint32_t *state, const uint8_t *block) {
    uint32_t w[SHA256_ROUNDS];
    uint32_t v[8];

    for (size_t i = 0; i < 16; i++) {
        w[i] = load_be32(block + 4 * i);
    }
    for (size_t i = 16; i < SHA256_ROUNDS; i++) {
        w[i] = w[i - 16] + small_sigma(w[i - 15], 7, 18, 3) + w[i - 7] +
               small_sigma(w[i - 2], 17, 19, 10);
    }
    for (size_t i = 0; i < 8; i++) {
        v[i] = state[i];
    }
    for (size_t i = 0; i < SHA256_ROUNDS; i += 8) {
        for (unsigned int turn = 0; turn < 8; turn++) {
            mix(v, turn, w[i + turn] + sha256_round_constants[i + turn]);
        }
    }
    for (size_t i = 0; i < 8; i++) {
        state[i] += v[i];
    }
}

#endif
