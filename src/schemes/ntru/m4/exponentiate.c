/* Inversion modulo (3, Phi) by exponentiation (Itoh and Tsujii).
 *
 * Let p(k) = a^(1 + 3 + ... + 3^(k - 1)). The norm a p(n - 2)^3 is 1 or -1, unless a is zero.
 * Cubing only permutes coefficients, so p(j + k) = p(j)^(3^k) p(k) costs one product.
 */
#include "backend.h"

enum { ITSELF, KEPT, OPERAND };

typedef struct {
    uint16_t spread; /* 3^k modulo n */
    uint8_t other;   /* which polynomial is p(k) */
    uint8_t keeps;   /* whether p(j) is kept first */
} chain_step;

/* out = a(x^spread) */
static CT_NOINLINE void permute(poly *out, const poly *a, int32_t spread) {
    int32_t to = 0;

    out->coefficients[0] = a->coefficients[0];
    LANES_UNROLLED for (size_t from = 1; from <= NTRU_N / 2; from++) {
        to -= NTRU_N - spread;
        to += NTRU_N & to >> 31;
        uint16_t up = a->coefficients[from], down = a->coefficients[NTRU_N - from];
        out->coefficients[to] = up;
        out->coefficients[NTRU_N - to] = down;
    }
    poly_clear_from(out, NTRU_N);
}

/* Of trits whose product is a constant modulo Phi: its coefficient 0, less its top one. */
static uint16_t constant_product(const poly *a, const poly *b) {
    uint32_t sum = 0, above = b->coefficients[0];

    LANES_UNROLLED for (size_t i = 0; i < NTRU_N; i++) {
        uint32_t below = b->coefficients[STORED - i];
        sum += a->coefficients[i] * (above + 2 * below);
        above = below;
    }
    return (uint16_t)lanes_modulo_3(sum);
}

void invert_modulo_3(poly *out, const poly *a) {
    static const chain_step chain[] = INVERSION_CHAIN;
    poly power = *a, kept;
    const poly *const others[] = {[ITSELF] = &power, [KEPT] = &kept, [OPERAND] = a};

    for (size_t i = 0; i < sizeof chain / sizeof *chain; i++) {
        if (chain[i].keeps) {
            kept = power;
        }
        permute(out, &power, chain[i].spread);
        multiply_modulo_3(&power, out, others[chain[i].other]); /* here it gives trits */
    }
    permute(out, &power, 3);
    poly_scale(out, constant_product(a, out));
    poly_reduce_3_phi(out);
}
