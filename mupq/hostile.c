#include "hostile.h"
#include "randombytes.h"

#include <stdlib.h>

#define MAX_BUFFERS 8

static uint8_t *blocks[MAX_BUFFERS];
static size_t used, offset;

void fill(uint8_t *bytes, size_t length, int filling) {
    static uint64_t state;
    for (size_t i = 0; i < length; i++) {
        state = state * UINT64_C(6364136223846793005) + 1;
        const uint8_t choices[FILLINGS] = {0x00, 0xFF, (uint8_t)(state >> 56)};
        bytes[i] = choices[filling];
    }
}

int randombytes(uint8_t *out, size_t length) {
    fill(out, length, FILLINGS - 1);
    classify(out, length);
    return 0;
}

uint8_t *allocate(size_t length) {
    if (used == MAX_BUFFERS) {
        abort();
    }
    blocks[used] = malloc(offset + length);
    if (!blocks[used]) {
        abort();
    }
    return blocks[used++] + offset;
}

int main(void) {
    report_begin(CLOCK_FAST);
    for (offset = 0; offset < MUPQ_ITERATIONS; offset++) {
        exercise();
        while (used > 0) {
            free(blocks[--used]);
        }
    }
    return report_end();
}
