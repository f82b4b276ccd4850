/* Functional tests: valid signatures, then signatures under another key. */
#include "api.h"
#include "guarded.h"
#include "randombytes.h"
#include "report.h"

#define ROUNDS 15
#define MESSAGE_BYTES 32

GUARDED(pk, CRYPTO_PUBLICKEYBYTES);
GUARDED(sk, CRYPTO_SECRETKEYBYTES);
GUARDED(sm, CRYPTO_BYTES + MESSAGE_BYTES);
GUARDED(message, MESSAGE_BYTES);

static int make_keys(void) {
    int failed = crypto_sign_keypair(pk.bytes, sk.bytes);
    hal_send_str("crypto_sign_keypair DONE.\n");
    return failed;
}

static void test_signature(int other_key, const char *success, const char *failure) {
    size_t length = 0;
    int failed = make_keys() | randombytes(message.bytes, MESSAGE_BYTES);
    failed |= crypto_sign(sm.bytes, &length, message.bytes, MESSAGE_BYTES, sk.bytes);
    hal_send_str("crypto_sign DONE.\n");
    failed |= other_key && make_keys();
    int accepted = crypto_sign_open(sm.bytes, &length, sm.bytes, length, pk.bytes) == 0;
    int recovered = length == MESSAGE_BYTES && memcmp(sm.bytes, message.bytes, length) == 0;
    failed |= other_key ? accepted : !(accepted && recovered);
    if (!(INTACT(pk) && INTACT(sk) && INTACT(sm) && INTACT(message))) {
        hal_send_str("ERROR canary overwritten\n");
    } else {
        hal_send_str(failed ? failure : success);
    }
    hal_send_str("crypto_sign_open DONE.\n\n+");
}

int main(void) {
    report_begin(CLOCK_FAST);
    for (int i = 0; i < ROUNDS; i++) {
        test_signature(0, "OK Signature did verify correctly!\n",
                       "ERROR Signature did not verify correctly!\n");
    }
    for (int i = 0; i < ROUNDS; i++) {
        test_signature(1, "OK Signature did not verify correctly under wrong public key!\n",
                       "ERROR Signature did verify correctly under wrong public key!\n");
    }
    return report_end();
}
