/* Packing modulo q, on the generated Cortex-M4 kernels. */
#include "backend.h"

void pack_modulo_q(uint8_t *out, const poly *a) {
    pack_fields(out, a->centred);
}

void unpack_modulo_q(poly *out, const uint8_t *in) {
    unpack_centred(out->centred, in);
    poly_clear_from(out, STORED);
}
