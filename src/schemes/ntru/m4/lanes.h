/* Operations on two coefficients at once, modulo 2^16. GCC would pass wider vectors through the
 * stack, which costs a decapsulation 2%. */
#ifndef LANES_H
#define LANES_H

#include <arm_acle.h>
#include <stdint.h>

typedef uint32_t lanes;
#define LANE_COUNT 2
#define LANES_UNROLLED _Pragma("GCC unroll 5")

static inline lanes lanes_all(uint16_t x) {
    return x * UINT32_C(0x10001);
}

/* The lower lanes of a and b, or their upper lanes. Only passes.c needs these two. */
static inline lanes lanes_low_halves(lanes a, lanes b) {
    lanes both;
    __asm__("pkhbt %0, %1, %2, lsl #16" : "=r"(both) : "r"(a), "r"(b));
    return both;
}

static inline lanes lanes_high_halves(lanes a, lanes b) {
    lanes both;
    __asm__("pkhtb %0, %2, %1, asr #16" : "=r"(both) : "r"(a), "r"(b));
    return both;
}

static inline lanes lanes_add(lanes a, lanes b) {
    return __uadd16(a, b);
}

static inline lanes lanes_subtract(lanes a, lanes b) {
    return __usub16(a, b);
}

static inline lanes lanes_times(lanes a, uint16_t scale) {
    lanes product, upper;
    __asm__("smultb %1, %2, %3\n\tsmulbb %0, %2, %3\n\tpkhbt %0, %0, %1, lsl #16"
            : "=r"(product), "=&r"(upper)
            : "r"(a), "r"(scale));
    return product;
}

static inline lanes lanes_shift_right(lanes a, unsigned bits) {
    return a >> bits & lanes_all((uint16_t)(0xFFFFU >> bits));
}

/* For lanes below 2^15. */
static inline lanes lanes_modulo_3(lanes a) {
    lanes thirds, upper;
    __asm__("smulwt %1, %3, %2\n\tsmulwb %0, %3, %2\n\tpkhbt %0, %0, %1, lsl #16"
            : "=r"(thirds), "=&r"(upper)
            : "r"(a), "r"(21846));
    return a - 3 * thirds;
}

/* The sum of the lanes, as unsigned integers. */
static inline uint32_t lanes_sum(lanes a) {
    return (a & 0xFFFF) + (a >> 16);
}

#endif
