/* Prints keys and signed messages of 0, 1, 2, 4 ... 1024 bytes, made from a fixed stream. */
#include "exchange.h"
#include "randombytes.h"

#include <string.h>

int main(void) {
    report_begin(CLOCK_FAST);
    for (size_t length = 0; length <= 1024; length += length ? length : 1) {
        int failed = randombytes(message, length);
        failed |= crypto_sign_keypair(pk, sk);
        report_hex(pk, sizeof pk);
        report_hex(sk, sizeof sk);
        failed |= crypto_sign(sm, &sm_length, message, length, sk);
        report_hex(sm, sm_length);
        failed |= crypto_sign_open(sm, &sm_length, sm, sm_length, pk);
        if (failed || memcmp(sm, message, length) != 0) {
            hal_send_str("ERROR");
        }
    }
    return report_end();
}
