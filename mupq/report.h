/* Output in pqm4's format: a line of '=', the body, and a line with '#'. */
#ifndef REPORT_H
#define REPORT_H

#include "hal.h"

#define ALIGNED __attribute__((aligned(8))) /* other people's code may ask it of its buffers */

void report_begin(enum clock_mode mode);

/* Returns main's exit status. */
int report_end(void);

/* The label on one line, and the value in decimal on the next. */
void report_number(const char *label, uint64_t value);

/* "OK KEYS" or "ERROR KEYS", and an empty line. */
void report_keys(int failed, const uint8_t *sent, const uint8_t *received, size_t length);

/* One line of lower-case hexadecimal. */
void report_hex(const uint8_t *bytes, size_t length);

#endif
