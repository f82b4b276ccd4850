/* LAC's products on the generated NTT. */
#include "backend.h"

void prepare_operand(short_operand *out, const short_poly *s) {
    int16_t work[2 * LAC_N] LINE_ALIGNED;

    ntt_short(work, s->coefficients);
    ntt_expand(out->expanded, work);
}

CT_NOINLINE void multiply_add(uint8_t *out, const uint8_t *a, const short_operand *s,
                              const short_poly *e) {
    int16_t work[2 * LAC_N] LINE_ALIGNED;

    ntt_bytes(work, a);
    ntt_multiply(work, work, s->expanded);
    ntt_inverse_add(out, work, e->coefficients);
}
