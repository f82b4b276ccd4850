/* What the boot loader asks of either way to verify. */
#ifndef VERIFY_H
#define VERIFY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The vendor signs with this context, so that no signature for another purpose boots. */
#define CONTEXT ((const uint8_t *)"boot image")
#define CONTEXT_BYTES (sizeof "boot image" - 1)

bool image_is_genuine(const uint8_t *signature, const uint8_t *image, size_t length);

#endif
