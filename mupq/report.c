#include "report.h"

#include <string.h>

void report_begin(enum clock_mode mode) {
    hal_setup(mode);
    hal_send_str("==========================");
}

int report_end(void) {
    hal_send_str("#");
    return 0;
}

void report_number(const char *label, uint64_t value) {
    char digits[21] = {0};
    char *first = &digits[sizeof digits - 1];
    do {
        *--first = (char)('0' + value % 10);
        value /= 10;
    } while (value);
    hal_send_str(label);
    hal_send_str(first);
}

void report_keys(int failed, const uint8_t *sent, const uint8_t *received, size_t length) {
    hal_send_str(failed || memcmp(sent, received, length) != 0 ? "ERROR KEYS\n" : "OK KEYS\n");
}

void report_hex(const uint8_t *bytes, size_t length) {
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < length; i++) {
        hal_send_byte((uint8_t)digits[bytes[i] >> 4]);
        hal_send_byte((uint8_t)digits[bytes[i] & 15]);
    }
    hal_send_str("");
}
