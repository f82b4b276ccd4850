/* NTRU's products, on generated kernels. */
#include <string.h>

#include "backend.h"

/* With a reversed, coefficient i of a b is the sum over k of b[(i + k + 1) mod n] a[k]. */
void prepare_any(factor *out, const poly *b) {
    int16_t *diagonals = out->diagonals;

    memcpy(diagonals, b->centred + 1, 2 * STORED);
    memcpy(diagonals + STORED, b->centred, 2 * (size_t)NTRU_N);
    memset(diagonals + STORED + NTRU_N, 0, sizeof *out - 2 * (STORED + NTRU_N));
}

static void multiply(poly *out, const poly *a, const factor *b,
                     void (*kernel)(int16_t *, const int16_t *)) {
    int16_t work[TOEPLITZ_LENGTH] LINE_ALIGNED;

    memset(work + NTRU_N, 0, sizeof work - 2 * (size_t)NTRU_N);
    store(work + NTRU_N - LANES, reverse_lanes(load(a->centred)));
    for (size_t i = 0; i + LANES <= NTRU_N; i += LANES) {
        store(work + i, reverse_lanes(load(a->centred + NTRU_N - LANES - i)));
    }
    kernel(work, b->diagonals);
    memcpy(out, work, sizeof *out);
}

void multiply_any(poly *out, const poly *a, const factor *b) {
    multiply(out, a, b, toeplitz_modulo_q);
}

void multiply_9_bits(poly *out, const poly *a, const factor *b) {
    multiply(out, a, b, toeplitz_modulo_512);
}

void prepare_small(factor *out, const poly *b) {
    prepare_any(out, b);
}

void multiply_small(poly *out, const poly *a, const factor *b) {
    multiply_any(out, a, b);
}

#ifdef ntt_of_digits
/* The product of trits is exact, and at most 4n. */
void multiply_modulo_3(poly *out, const poly *a, const poly *b) {
    ntt_of_digits(out->centred, a->centred, b->centred);
    poly_clear_from(out, NTRU_N);
}

void multiply_modulo_4(poly *out, const poly *a, const poly *b) {
    poly other;

    for (size_t i = 0; i < PADDED / LANE_COUNT; i++) {
        other.vectors[i] = shift_signed16(shift_left16(b->vectors[i], 14), 14);
        out->vectors[i] = shift_signed16(shift_left16(a->vectors[i], 14), 14);
    }
    ntt_of_digits(out->centred, out->centred, other.centred);
}
#else
void multiply_modulo_4(poly *out, const poly *a, const poly *b) {
    factor prepared;

    prepare_any(&prepared, b);
    multiply_9_bits(out, a, &prepared);
}

/* The product of signed trits is exact, and within n of zero. */
void multiply_modulo_3(poly *out, const poly *a, const poly *b) {
    poly other = *b;
    factor prepared;

    memmove(out, a, sizeof *out);
    poly_trits_to_signed(out);
    poly_trits_to_signed(&other);
    prepare_any(&prepared, &other);
    multiply(out, out, &prepared, toeplitz_modulo_3);
    for (size_t i = 0; i < PADDED / LANE_COUNT; i++) {
        out->vectors[i] = lanes_add(out->vectors[i], lanes_all(3 * NTRU_N));
    }
}
#endif
