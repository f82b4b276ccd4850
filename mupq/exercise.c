/* For Valgrind and the sanitizers: runs every operation on valid and on hostile bytes, in heap
 * buffers of the exact size, at another offset in each iteration. Under ANYRING_DECLASSIFY all
 * randomness and the whole secret key are marked undefined, so that each use in a branch or an
 * address is reported. */
#include "api.h"
#include "compat/crypto_declassify.h"
#include "randombytes.h"
#include "report.h"

#include <stdlib.h>
#include <string.h>

#ifdef ANYRING_DECLASSIFY
#define classify(bytes, length) ((void)VALGRIND_MAKE_MEM_UNDEFINED(bytes, length))
#else
#define classify(bytes, length) ((void)0)
#endif

#define ARBITRARY (-1)

struct buffers {
    uint8_t *pk, *sk, *ct, *sent, *received;
};

static void fill(uint8_t *bytes, size_t length, int value) {
    static uint64_t state;
    for (size_t i = 0; i < length; i++) {
        state = state * UINT64_C(6364136223846793005) + 1;
        bytes[i] = (uint8_t)(value == ARBITRARY ? state >> 56 : (uint64_t)value);
    }
}

int randombytes(uint8_t *out, size_t length) {
    fill(out, length, ARBITRARY);
    classify(out, length);
    return 0;
}

static int encapsulate(const struct buffers *b) {
    int failed = crypto_kem_enc(b->ct, b->sent, b->pk);
    crypto_declassify(b->ct, CRYPTO_CIPHERTEXTBYTES);
    crypto_declassify(b->sent, CRYPTO_BYTES);
    return failed;
}

static int decapsulate(const struct buffers *b) {
    classify(b->sk, CRYPTO_SECRETKEYBYTES);
    int failed = crypto_kem_dec(b->received, b->ct, b->sk);
    crypto_declassify(b->received, CRYPTO_BYTES);
    return failed;
}

static void exercise(const struct buffers *b) {
    int failed = crypto_kem_keypair(b->pk, b->sk);
    crypto_declassify(b->pk, CRYPTO_PUBLICKEYBYTES);
    failed |= encapsulate(b);
    failed |= decapsulate(b);
    report_keys(failed, b->sent, b->received, CRYPTO_BYTES);

    b->ct[CRYPTO_CIPHERTEXTBYTES - 1] ^= 0x80;
    (void)decapsulate(b);
    static const int fillings[] = {0x00, 0xFF, ARBITRARY};
    for (size_t i = 0; i < sizeof fillings / sizeof *fillings; i++) {
        fill(b->pk, CRYPTO_PUBLICKEYBYTES, fillings[i]);
        (void)encapsulate(b);
        fill(b->ct, CRYPTO_CIPHERTEXTBYTES, fillings[i]);
        (void)decapsulate(b);
        fill(b->sk, CRYPTO_SECRETKEYBYTES, fillings[i]);
        (void)decapsulate(b);
    }
}

static uint8_t *allocate(size_t offset, size_t length) {
    uint8_t *block = malloc(offset + length);
    if (!block) {
        abort();
    }
    return block + offset;
}

int main(void) {
    report_begin(CLOCK_FAST);
    for (size_t offset = 0; offset < MUPQ_ITERATIONS; offset++) {
        struct buffers b = {
            allocate(offset, CRYPTO_PUBLICKEYBYTES),  allocate(offset, CRYPTO_SECRETKEYBYTES),
            allocate(offset, CRYPTO_CIPHERTEXTBYTES), allocate(offset, CRYPTO_BYTES),
            allocate(offset, CRYPTO_BYTES),
        };
        exercise(&b);
        free(b.pk - offset);
        free(b.sk - offset);
        free(b.ct - offset);
        free(b.sent - offset);
        free(b.received - offset);
    }
    return report_end();
}
