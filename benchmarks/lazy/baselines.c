/* The two NTTs that Scott compares lazy reduction with: one reduces by %, and the other fully and
 * in constant time, by Montgomery's method. Both have the paper's loops, with the last layer of
 * the inverse merged into the scaling. The modulus is a constant, so the compiler may strength-
 * reduce %. Coefficients lie in [0, MODULUS). */
#include "baselines.h"

#include <stddef.h>

typedef uint32_t (*multiplier)(uint32_t a, uint32_t factor);
typedef uint32_t (*reducer)(uint32_t below_twice);

static inline uint32_t naive_multiply(uint32_t a, uint32_t factor) {
#if MODULUS < (1 << 15)
    return a * factor % MODULUS;
#else
    return (uint32_t)((uint64_t)a * factor % MODULUS);
#endif
}

static inline uint32_t naive_reduce(uint32_t below_twice) {
    return below_twice % MODULUS;
}

static inline uint32_t masked_reduce(uint32_t below_twice) {
    uint32_t less = below_twice - MODULUS;
    return less + (MODULUS & (0U - (less >> 31)));
}

static inline uint32_t montgomery_multiply(uint32_t a, uint32_t factor) {
    uint64_t product = (uint64_t)a * factor;
    uint32_t multiple = (uint32_t)product * NEGATED_INVERSE;
    return masked_reduce((uint32_t)((product + (uint64_t)multiple * MODULUS) >> 32));
}

#define SPECIALISED static inline __attribute__((always_inline))

SPECIALISED void forward(uint32_t *x, const uint32_t *roots, multiplier times, reducer reduce) {
    for (size_t gap = DEGREE / 2, next = 1; gap > 0; gap /= 2) {
        for (uint32_t *block = x; block < x + DEGREE; block += 2 * gap) {
            const uint32_t root = roots[next++];
            for (uint32_t *low = block; low < block + gap; low++) {
                uint32_t a = *low, b = times(low[gap], root);
                *low = reduce(a + b);
                low[gap] = reduce(a + MODULUS - b);
            }
        }
    }
}

/* roots[0] is 1 / DEGREE, and roots[1] is scaled by it. */
SPECIALISED void inverse(uint32_t *x, const uint32_t *roots, multiplier times, reducer reduce) {
    for (size_t gap = 1; gap < DEGREE / 2; gap *= 2) {
        size_t next = DEGREE / (2 * gap);
        for (uint32_t *block = x; block < x + DEGREE; block += 2 * gap) {
            const uint32_t root = roots[next++];
            for (uint32_t *low = block; low < block + gap; low++) {
                uint32_t a = *low, b = low[gap];
                *low = reduce(a + b);
                low[gap] = times(a + MODULUS - b, root);
            }
        }
    }
    const uint32_t scale = roots[0], root = roots[1];
    for (uint32_t *low = x; low < x + DEGREE / 2; low++) {
        uint32_t a = *low, b = low[DEGREE / 2];
        *low = times(a + b, scale);
        low[DEGREE / 2] = times(a + MODULUS - b, root);
    }
}

void naive_forward(uint32_t *x, const uint32_t *roots) {
    forward(x, roots, naive_multiply, naive_reduce);
}

void naive_inverse(uint32_t *x, const uint32_t *roots) {
    inverse(x, roots, naive_multiply, naive_reduce);
}

void constant_forward(uint32_t *x, const uint32_t *roots) {
    forward(x, roots, montgomery_multiply, masked_reduce);
}

void constant_inverse(uint32_t *x, const uint32_t *roots) {
    inverse(x, roots, montgomery_multiply, masked_reduce);
}
