/* Prints two exchanges, made from a fixed stream, for comparison between implementations. */
#include "exchange.h"

#include <string.h>

int main(void) {
    report_begin(CLOCK_FAST);
    for (int i = 0; i < 2; i++) {
        int failed = crypto_kem_keypair(pk, sk);
        report_hex(pk, sizeof pk);
        report_hex(sk, sizeof sk);
        failed |= crypto_kem_enc(ct, sent, pk);
        report_hex(ct, sizeof ct);
        report_hex(sent, sizeof sent);
        failed |= crypto_kem_dec(received, ct, sk);
        report_hex(received, sizeof received);
        if (failed || memcmp(sent, received, sizeof sent) != 0) {
            hal_send_str("ERROR");
        }
    }
    return report_end();
}
