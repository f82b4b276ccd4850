/* Runs the KEM on what it is sent. */
#include "exchange.h"
#include "requests.h"

#include <string.h>

int serve(const char *request) {
    int failed = 1;
    if (strcmp(request, "pk") == 0) {
        failed = receive_hex(pk, sizeof pk) != sizeof pk;
    } else if (strcmp(request, "sk") == 0) {
        failed = receive_hex(sk, sizeof sk) != sizeof sk;
    } else if (strcmp(request, "ct") == 0) {
        failed = receive_hex(ct, sizeof ct) != sizeof ct;
    } else if (strcmp(request, "keypair") == 0) {
        failed = crypto_kem_keypair(pk, sk);
        report_hex(pk, sizeof pk);
        report_hex(sk, sizeof sk);
    } else if (strcmp(request, "enc") == 0) {
        failed = crypto_kem_enc(ct, sent, pk);
        report_hex(ct, sizeof ct);
        report_hex(sent, sizeof sent);
    } else if (strcmp(request, "dec") == 0) {
        failed = crypto_kem_dec(received, ct, sk);
        report_hex(received, sizeof received);
    }
    return failed;
}
