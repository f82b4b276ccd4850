/* What the two kat programs share. Each request is a line, and each reply ends with a line "+".
 * docs/building.md lists the requests. */
#ifndef REQUESTS_H
#define REQUESTS_H

#include <stddef.h>
#include <stdint.h>

/* The program defines this for every request but "seed" and "end". Returns 0 on success. */
int serve(const char *request);

/* Reads the rest of the line as hexadecimal. Returns the number of bytes, or more than `room` if
 * they are malformed or too many. */
size_t receive_hex(uint8_t *bytes, size_t room);

#endif
