/* NTRU's products, on the generated Cortex-M4 kernels. */
#include "backend.h"

void prepare_any(factor *out, const poly *b) {
    any_prepare(out->evaluated, b->centred);
}

void multiply_any(poly *out, const poly *a, const factor *b) {
    any_multiply(out->centred, a->centred, b->evaluated);
    poly_clear_from(out, NTRU_N);
}

void prepare_small(factor *out, const poly *b) {
#if SMALL_HAS_OWN_MULTIPLIER
    small_prepare(out->transformed, b->centred);
#else
    prepare_any(out, b);
#endif
}

void multiply_small(poly *out, const poly *a, const factor *b) {
#if SMALL_HAS_OWN_MULTIPLIER
    small_multiply(out->centred, a->centred, b->transformed);
    poly_clear_from(out, NTRU_N);
#else
    multiply_any(out, a, b);
#endif
}

void multiply_modulo_3(poly *out, const poly *a, const poly *b) {
    multiply_digits_3(out->centred, a->centred, b->centred);
    poly_clear_from(out, NTRU_N);
}

void multiply_modulo_4(poly *out, const poly *a, const poly *b) {
    multiply_digits_4(out->centred, a->centred, b->centred);
    poly_clear_from(out, NTRU_N);
}
