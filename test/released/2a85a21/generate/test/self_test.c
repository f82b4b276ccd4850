/* Written by `anyring generate`, which may replace this file. */
/* Compares the kernel with a schoolbook product, on extreme and on pseudo-random operands.
 * Define NO_MAIN to call self_test from your own firmware. It needs no library. */
#include "self_test.h"

#define CASES 6

static COEFFICIENT self_test_a[TERMS * DEGREE], self_test_b[TERMS * DEGREE];
static COEFFICIENT self_test_out[DEGREE];
static uint64_t self_test_sums[2 * DEGREE];

static uint64_t self_test_residue(int64_t x) {
    return (uint64_t)(x < 0 ? x + (int64_t)MODULUS : x);
}

static uint32_t self_test_random(uint64_t *state) {
    *state = *state * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)(*state >> 32);
}

/* Style 0 is the least value, 1 the greatest, 2 either, and 3 any. */
static COEFFICIENT self_test_draw(uint64_t *state, int style, int64_t least, int64_t greatest) {
    uint64_t word = self_test_random(state);
    if (style == 3) {
        return (COEFFICIENT)(least + (int64_t)((word * (uint64_t)(greatest - least + 1)) >> 32));
    }
    int is_greatest = style == 2 ? (int)(word >> 31) : style;
    return (COEFFICIENT)(is_greatest ? greatest : least);
}

static void self_test_add(uint64_t *sum, int sign, uint64_t term) {
    if (sign != 0) {
        *sum = (*sum + (sign > 0 ? term : MODULUS - term)) % MODULUS;
    }
}

static int self_test_agrees(void) {
    for (int32_t i = 0; i < 2 * DEGREE; i++) {
        self_test_sums[i] = 0;
    }
    for (int32_t i = 0; i < TERMS * DEGREE; i++) {
        const COEFFICIENT *second = self_test_b + (i - i % DEGREE);
        for (int32_t j = 0; j < DEGREE; j++) {
            uint64_t product = self_test_residue(self_test_a[i]) * self_test_residue(second[j]);
            self_test_add(&self_test_sums[i % DEGREE + j], 1, product);
        }
    }
    for (int32_t i = DEGREE - 1; i >= 0; i--) {
        self_test_add(&self_test_sums[i], SIGN, self_test_sums[DEGREE + i]);
        self_test_add(&self_test_sums[i + MIDDLE], MIDDLE_SIGN, self_test_sums[DEGREE + i]);
    }
    int agrees = 1;
    for (int32_t i = 0; i < DEGREE; i++) {
        int64_t sum = (int64_t)self_test_sums[i];
        agrees &= self_test_out[i] == (sum > BIG_GREATEST ? sum - (int64_t)MODULUS : sum);
    }
    return agrees;
}

int self_test(void) {
    static const int styles[CASES][2] = {{0, 0}, {0, 1}, {1, 1}, {2, 2}, {3, 3}, {3, 3}};
    uint64_t state = 1;
    int failures = 0;

    for (int k = 0; k < CASES; k++) {
        for (int32_t i = 0; i < TERMS * DEGREE; i++) {
            self_test_a[i] = self_test_draw(&state, styles[k][0], BIG_LEAST, BIG_GREATEST);
            self_test_b[i] = self_test_draw(&state, styles[k][1], SMALL_LEAST, SMALL_GREATEST);
            if ((i + k) % DEGREE >= WEIGHT) {
                self_test_b[i] = 0;
            }
        }
        KERNEL(self_test_out, self_test_a, self_test_b);
        failures += !self_test_agrees();
    }
    return failures;
}

#ifndef NO_MAIN
#include <stdio.h>

int main(void) {
    int failures = self_test();
    (void)puts(failures ? "self-test FAILED" : "self-test passed");
    return failures != 0;
}
#endif
