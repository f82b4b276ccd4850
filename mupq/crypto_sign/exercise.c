#include "api.h"
#include "hostile.h"

#define MESSAGE_BYTES 59
#define SIGNED_BYTES (CRYPTO_BYTES + MESSAGE_BYTES)

static uint8_t *pk, *sk, *message, *signed_message, *opened;

static int sign(void) {
    size_t length = 0;
    classify(sk, CRYPTO_SECRETKEYBYTES);
    int failed = crypto_sign(signed_message, &length, message, MESSAGE_BYTES, sk);
    crypto_declassify(signed_message, SIGNED_BYTES);
    return failed;
}

static int open_message(size_t signed_length) {
    size_t length = 0;
    return crypto_sign_open(opened, &length, signed_message, signed_length, pk);
}

void exercise(void) {
    pk = allocate(CRYPTO_PUBLICKEYBYTES);
    sk = allocate(CRYPTO_SECRETKEYBYTES);
    message = allocate(MESSAGE_BYTES);
    signed_message = allocate(SIGNED_BYTES);
    opened = allocate(SIGNED_BYTES);
    fill(message, MESSAGE_BYTES, FILLINGS - 1);

    int failed = crypto_sign_keypair(pk, sk);
    crypto_declassify(pk, CRYPTO_PUBLICKEYBYTES);
    failed |= sign();
    failed |= open_message(SIGNED_BYTES);
    failed |= !open_message(CRYPTO_BYTES - 1);
    failed |= open_message(SIGNED_BYTES);
    report_keys(failed, message, opened, MESSAGE_BYTES);

    for (int filling = 0; filling < FILLINGS; filling++) {
        fill(sk, CRYPTO_SECRETKEYBYTES, filling);
        (void)sign();
        fill(pk, CRYPTO_PUBLICKEYBYTES, filling);
        (void)open_message(SIGNED_BYTES);
        fill(signed_message, SIGNED_BYTES, filling);
        (void)open_message(SIGNED_BYTES);
    }
}
