/* Packing modulo q, in portable C. */
#include "backend.h"

#include "bits.h"

void pack_modulo_q(uint8_t *out, const poly *a) {
    bits_pack(out, a->coefficients, STORED, NTRU_Q_BITS);
}

void unpack_modulo_q(poly *out, const uint8_t *in) {
    bits_unpack(out->coefficients, in, STORED, NTRU_Q_BITS);
    poly_clear_from(out, STORED);
    poly_scale(out, 1);
}
