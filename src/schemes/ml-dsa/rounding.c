#include "rounding.h"

#include <string.h>

/* 2 GAMMA2 is 512 STEP. Dividing by STEP is exact as a multiplication, for quotients this small. */
#define STEP (2 * GAMMA2 / 512)
#define STEP_RECIPROCAL ((1U << 24) / STEP + 1)

void decompose(poly *restrict high, poly *restrict a) {
    EACH_COEFFICIENT(i) {
        coefficient r = make_positive(a->at[i]);
        coefficient part = (coefficient)(((uint32_t)(r + GAMMA2 - 1) >> 9) * STEP_RECIPROCAL >> 24);
        coefficient wraps = (ML_HIGH_VALUES - 1 - part) >> 31; /* all ones just below q */
        high->at[i] = part & ~wraps;
        a->at[i] = r - part * 2 * GAMMA2 + wraps;
    }
}

static int verdict(uint32_t negative_if_true) {
    uint32_t bit = ct_barrier(negative_if_true) >> 31;
    ct_declassify(&bit, sizeof bit); /* a rejection is independent of the secret key */
    return (int)bit;
}

int exceeds(const poly *a, coefficient bound) {
    coefficient signs = 0;
    EACH_COEFFICIENT(i) {
        signs |= (bound - 1 - a->at[i]) | (bound - 1 + a->at[i]);
    }
    return verdict((uint32_t)signs);
}

int too_many_hints(poly *restrict low, const poly *restrict high) {
    uint32_t count = 0;
    for (size_t row = 0; row < ML_K; row++) {
        EACH_COEFFICIENT(i) { /* it stays put in (-GAMMA2, GAMMA2], or at -GAMMA2 under a zero */
            coefficient x = low[row].at[i], has_high = -high[row].at[i] >> 31;
            uint32_t hint = (uint32_t)((GAMMA2 - x) | (x + GAMMA2 + has_high)) >> 31;
            low[row].at[i] = (coefficient)hint;
            count += hint;
        }
    }
    return verdict(ML_OMEGA - count);
}

void pack_hints(uint8_t *out, const poly *hints) {
    size_t count = 0;

    ct_declassify(hints, ML_K * sizeof(poly)); /* they are about to be published */
    memset(out, 0, HINT_BYTES);
    for (size_t row = 0; row < ML_K; row++) {
        EACH_COEFFICIENT(i) {
            if (hints[row].at[i]) {
                out[count++] = (uint8_t)i;
            }
        }
        out[ML_OMEGA + row] = (uint8_t)count;
    }
}

int hints_are_malformed(const uint8_t *hints) {
    size_t start = 0;
    for (size_t row = 0; row < ML_K; row++) {
        size_t end = hints[ML_OMEGA + row];
        if (end < start || end > ML_OMEGA) {
            return 1;
        }
        for (size_t i = start + 1; i < end; i++) {
            if (hints[i] <= hints[i - 1]) {
                return 1;
            }
        }
        start = end;
    }
    for (size_t i = start; i < ML_OMEGA; i++) {
        if (hints[i] != 0) {
            return 1;
        }
    }
    return 0;
}

void use_hints(poly *high, poly *a, const uint8_t *hints, size_t row) {
    decompose(high, a);
    for (size_t k = row ? hints[ML_OMEGA + row - 1] : 0; k < hints[ML_OMEGA + row]; k++) {
        coefficient moved = high->at[hints[k]] + (a->at[hints[k]] > 0 ? 1 : ML_HIGH_VALUES - 1);
        high->at[hints[k]] = moved < ML_HIGH_VALUES ? moved : moved - ML_HIGH_VALUES;
    }
}
