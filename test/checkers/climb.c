/* Changes one input at a time, and keeps each change that takes a logged value no lower. */
#include <stdint.h>
#include <string.h>

/* layers.py puts these first, with `run`, which calls the kernel on one block of memory. */
#ifndef MEMORY_BYTES
#define MEMORY_BYTES 1024
typedef int16_t log_word;
#endif
void run(uint8_t *memory, log_word *log);

struct input {
    int32_t offset, size, low, high;
};

static uint32_t next(uint64_t *state) {
    *state = *state * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)(*state >> 32);
}

static int32_t draw(const struct input *input, uint64_t *state) {
    uint32_t choice = next(state) >> 30;
    uint64_t span = (uint64_t)((int64_t)input->high - input->low) + 1;
    if (choice < 2) {
        return choice ? input->high : input->low;
    }
    return (int32_t)(input->low + (int64_t)(next(state) * span >> 32));
}

/* Steps are judged modulo the word, so that the search climbs on through an overflow. */
static int is_no_lower(log_word value, log_word best, int sign) {
    uint32_t step = ((uint32_t)value - (uint32_t)best) * (uint32_t)sign;
    return !(step >> (8 * sizeof(log_word) - 1) & 1);
}

/* `memory` is twice MEMORY_BYTES: the operands, then room for the kernel to overwrite a copy. */
void climb(uint8_t *memory, log_word *log, const struct input *inputs, uint32_t count,
           uint32_t watched, int sign, int trials) {
    uint64_t state = watched;
    log_word best = 0;
    for (int trial = 0; trial < trials; trial++) {
        const struct input *input = &inputs[(uint64_t)next(&state) * count >> 32];
        int32_t value = draw(input, &state);
        size_t changed = trial ? (size_t)input->size : 0; /* the first run sets the mark to beat */
        memcpy(memory + MEMORY_BYTES, memory, MEMORY_BYTES);
        memcpy(memory + MEMORY_BYTES + input->offset, &value, changed);
        run(memory + MEMORY_BYTES, log);
        if (!trial || is_no_lower(log[watched], best, sign)) {
            best = log[watched];
            memcpy(memory + input->offset, &value, changed);
        }
    }
}
