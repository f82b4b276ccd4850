/* NTRU's products in portable C: schoolbook, modulo 2^16. */
#include "backend.h"

#include <string.h>

void prepare_any(factor *out, const poly *b) {
    memcpy(out->doubled, b->coefficients, sizeof b->coefficients);
    memcpy(out->doubled + NTRU_N, b->coefficients, sizeof b->coefficients);
}

/* Products are formed in 32 bits: two uint16_t would overflow int. */
static void convolve(poly *out, const poly *a, const factor *b) {
    poly sums = {{0}};
    for (size_t i = 0; i < NTRU_N; i++) {
        uint32_t scale = a->coefficients[i];
        for (size_t j = 0; j < NTRU_N; j++) {
            sums.coefficients[j] += (uint16_t)(scale * b->doubled[NTRU_N - i + j]);
        }
    }
    *out = sums;
}

void multiply_any(poly *out, const poly *a, const factor *b) {
    convolve(out, a, b);
    poly_scale(out, 1);
}

void prepare_small(factor *out, const poly *b) {
    prepare_any(out, b);
}

void multiply_small(poly *out, const poly *a, const factor *b) {
    multiply_any(out, a, b);
}

void multiply_modulo_3(poly *out, const poly *a, const poly *b) {
    factor prepared;
    prepare_any(&prepared, b);
    convolve(out, a, &prepared);
}

void multiply_modulo_4(poly *out, const poly *a, const poly *b) {
    multiply_modulo_3(out, a, b);
}
