/* Runs the KEM on what it is sent. Each request is a line, and each reply ends with a line "+".
 *
 *   seed HEX, pk HEX, sk HEX, ct HEX   seeds NIST's generator, or fills that buffer
 *   keypair                            replies with pk and sk, a line each, in hexadecimal
 *   enc                                replies with ct and ss
 *   dec                                replies with ss
 *   end                                ends the program
 */
#include "exchange.h"
#include "random_nist.h"

#include <string.h>

/* Reads up to a space or the end of the line. Returns 0 at the end of the input. */
static int receive_word(char *word, size_t size) {
    size_t length = 0;
    int byte = hal_receive_byte();
    for (; byte > ' '; byte = hal_receive_byte()) {
        if (length + 1 < size) {
            word[length++] = (char)byte;
        }
    }
    word[length] = '\0';
    return byte >= 0;
}

static int hex_value(int digit) {
    if (digit >= '0' && digit <= '9') {
        return digit - '0';
    }
    digit |= 'a' - 'A';
    return digit >= 'a' && digit <= 'f' ? digit - 'a' + 10 : -1;
}

/* Reads the rest of the line. Fails unless that is exactly `length` bytes in hexadecimal. */
static int receive_hex(uint8_t *bytes, size_t length) {
    size_t digits = 0;
    int failed = 0;
    for (int digit = hal_receive_byte(); digit >= ' '; digit = hal_receive_byte(), digits++) {
        int value = hex_value(digit);
        failed |= value < 0;
        if (digits < 2 * length) {
            bytes[digits / 2] = (uint8_t)(bytes[digits / 2] << 4 | (value & 15));
        }
    }
    return failed || digits != 2 * length;
}

static int serve(const char *request) {
    int failed = 1;
    if (strcmp(request, "seed") == 0) {
        uint8_t seed[NIST_SEED_BYTES] = {0};
        failed = receive_hex(seed, sizeof seed);
        random_nist_seed(seed);
    } else if (strcmp(request, "pk") == 0) {
        failed = receive_hex(pk, sizeof pk);
    } else if (strcmp(request, "sk") == 0) {
        failed = receive_hex(sk, sizeof sk);
    } else if (strcmp(request, "ct") == 0) {
        failed = receive_hex(ct, sizeof ct);
    } else if (strcmp(request, "keypair") == 0) {
        failed = crypto_kem_keypair(pk, sk);
        send_hex(pk, sizeof pk);
        send_hex(sk, sizeof sk);
    } else if (strcmp(request, "enc") == 0) {
        failed = crypto_kem_enc(ct, sent, pk);
        send_hex(ct, sizeof ct);
        send_hex(sent, sizeof sent);
    } else if (strcmp(request, "dec") == 0) {
        failed = crypto_kem_dec(received, ct, sk);
        send_hex(received, sizeof received);
    }
    return failed;
}

int main(void) {
    char request[16];
    report_begin(CLOCK_FAST);
    while (receive_word(request, sizeof request) && strcmp(request, "end") != 0) {
        if (request[0]) {
            hal_send_str(serve(request) ? "ERROR the request failed\n+" : "+");
        }
    }
    return report_end();
}
