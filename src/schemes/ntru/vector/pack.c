/* Packing modulo q, on vectors. */
#include "backend.h"
#include "fields.h"

#define VECTORS (PADDED / LANES)
#define PADDED_BYTES (PADDED * NTRU_Q_BITS / 8)

void pack_modulo_q(uint8_t *out, const poly *a) {
    uint8_t bytes[PADDED_BYTES + FIELDS_SLACK];

    for (size_t i = 0; i < VECTORS; i++) {
        vector stored = greater16(splat16((int)(STORED - LANES * i)), lane_numbers());
        fields_write(bytes + i * FIELDS_BYTES(NTRU_Q_BITS),
                     a->vectors[i] & stored & splat16(NTRU_Q - 1), NTRU_Q_BITS);
    }
    memcpy(out, bytes, POLY_BYTES);
}

void unpack_modulo_q(poly *out, const uint8_t *in) {
    const size_t whole = (VECTORS - 1) * FIELDS_BYTES(NTRU_Q_BITS);
    uint8_t last[VECTOR_SIZE] = {0};

    memcpy(last, in + whole, POLY_BYTES - whole);
    for (size_t i = 0; i < VECTORS; i++) {
        vector fields =
            i + 1 < VECTORS ? fields_read(in, i, NTRU_Q_BITS) : fields_read(last, 0, NTRU_Q_BITS);
        out->vectors[i] = shift_signed16(fields, 16 - NTRU_Q_BITS);
    }
    poly_clear_from(out, STORED);
}
