/* Signs and opens what it is sent. */
#include "exchange.h"
#include "requests.h"

#include <string.h>

int serve(const char *request) {
    static size_t message_length;
    int failed = 1;
    if (strcmp(request, "pk") == 0) {
        failed = receive_hex(pk, sizeof pk) != sizeof pk;
    } else if (strcmp(request, "msg") == 0) {
        size_t length = receive_hex(message, sizeof message);
        failed = length > sizeof message;
        message_length = failed ? 0 : length;
    } else if (strcmp(request, "sm") == 0) {
        size_t length = receive_hex(sm, sizeof sm);
        failed = length > sizeof sm;
        sm_length = failed ? 0 : length;
    } else if (strcmp(request, "keypair") == 0) {
        failed = crypto_sign_keypair(pk, sk);
        report_hex(pk, sizeof pk);
        report_hex(sk, sizeof sk);
    } else if (strcmp(request, "sign") == 0) {
        failed = crypto_sign(sm, &sm_length, message, message_length, sk);
        report_hex(sm, failed ? 0 : sm_length);
    } else if (strcmp(request, "open") == 0) {
        failed = crypto_sign_open(sm, &sm_length, sm, sm_length, pk);
        report_hex(sm, failed ? 0 : sm_length);
    }
    return failed;
}
