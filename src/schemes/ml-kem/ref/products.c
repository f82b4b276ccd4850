/* Products modulo each x^2 - zeta, in portable C. */
#include "products.h"

#include <string.h>

#include "roots.h"

void ntt_prepare(coefficient *out, const coefficient *a) {
    memcpy(out, a, sizeof(poly));
    for (size_t i = 0; i < ML_N / 2; i++) {
        wide zeta = (wide)roots[ML_N / 4 + i / 2] * (i % 2 ? -1 : 1);
        out[ML_N + i] = montgomery_reduce(zeta * a[2 * i + 1]);
    }
}

/* Each sum has at most 8 terms, of 2^12 by 7 q. */
void ntt_inner_product(coefficient *out, const coefficient *a, const coefficient *b) {
    for (size_t i = 0; i < ML_N; i += 2) {
        wide constant = 0, linear = 0;
        for (size_t k = 0; k < ML_K; k++) {
            const coefficient *x = a + k * ML_N, *y = b + k * PREPARED_LENGTH;
            constant += (wide)x[i] * y[i] + (wide)x[i + 1] * y[ML_N + i / 2];
            linear += (wide)x[i] * y[i + 1] + (wide)x[i + 1] * y[i];
        }
        out[i] = montgomery_reduce(constant);
        out[i + 1] = montgomery_reduce(linear);
    }
}
