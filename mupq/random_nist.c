/* The randombytes of NIST's known-answer program: AES-256 CTR_DRBG, re-keyed after every call. */
#include "random_nist.h"

#include "aes.h"
#include "randombytes.h"

#include <string.h>

#define KEY_BYTES 32
#define BLOCK_BYTES 16
#define BATCH_BLOCKS 8

static uint8_t state[NIST_SEED_BYTES]; /* the key, then a big-endian counter */

static void generate(uint8_t *out, size_t length) {
    uint8_t *counter = state + KEY_BYTES;
    aes256ctx context;
    aes256_ecb_keyexp(&context, state);
    while (length > 0) {
        uint8_t counters[BATCH_BLOCKS * BLOCK_BYTES], stream[sizeof counters];
        size_t step = length < sizeof stream ? length : sizeof stream;
        size_t blocks = (step + BLOCK_BYTES - 1) / BLOCK_BYTES;
        for (size_t block = 0; block < blocks; block++) {
            for (int i = BLOCK_BYTES - 1; i >= 0 && ++counter[i] == 0; i--) {
            }
            memcpy(counters + block * BLOCK_BYTES, counter, BLOCK_BYTES);
        }
        aes256_ecb(stream, counters, blocks, &context);
        memcpy(out, stream, step);
        out += step;
        length -= step;
    }
    aes256_ctx_release(&context);
}

static void rekey(void) {
    uint8_t next[sizeof state];
    generate(next, sizeof next);
    memcpy(state, next, sizeof state);
}

void random_nist_seed(const uint8_t seed[NIST_SEED_BYTES]) {
    memset(state, 0, sizeof state);
    rekey();
    for (size_t i = 0; i < sizeof state; i++) {
        state[i] ^= seed[i];
    }
}

void random_nist_draw(uint8_t *out, size_t length) {
    generate(out, length);
    rekey();
}

/* The signature benchmarks replace it. */
__attribute__((weak)) int randombytes(uint8_t *out, size_t length) {
    random_nist_draw(out, length);
    return 0;
}
