/* Operations on LANE_COUNT coefficients at once, modulo 2^16. Portable C takes them singly.
 * The bitwise operators work on every back end's lanes as they are. */
#ifndef LANES_H
#define LANES_H

#include <stdint.h>

typedef uint16_t lanes;
#define LANE_COUNT 1
#define LANES_UNROLLED /* stands before a short loop that a back end may want unrolled */

static inline lanes lanes_all(uint16_t x) {
    return x;
}

static inline lanes lanes_from_bytes(const uint8_t *bytes) {
    return *bytes;
}

static inline lanes lanes_add(lanes a, lanes b) {
    return (lanes)(a + b);
}

static inline lanes lanes_subtract(lanes a, lanes b) {
    return (lanes)(a - b);
}

static inline lanes lanes_times(lanes a, uint16_t scale) {
    return (lanes)((uint32_t)a * scale);
}

static inline lanes lanes_shift_right(lanes a, unsigned bits) {
    return (lanes)(a >> bits);
}

/* For lanes below 2^15. */
static inline lanes lanes_modulo_3(lanes a) {
    return (lanes)(a - 3 * (((uint32_t)a * 21846) >> 16));
}

/* The sum of the lanes, as unsigned integers. */
static inline uint32_t lanes_sum(lanes a) {
    return a;
}

#endif
