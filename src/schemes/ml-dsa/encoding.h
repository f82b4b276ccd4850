/* The byte forms of ML-DSA's signed polynomials, which are stored as `top` less each coefficient.
 */
#ifndef ENCODING_H
#define ENCODING_H

#include "packing.h"
#include "sizes.h"

SPECIALISED void pack_below(uint8_t *out, const poly *a, coefficient top, int width) {
    poly fields;
    EACH_COEFFICIENT(i) {
        fields.at[i] = top - a->at[i];
    }
    pack(out, &fields, width);
}

SPECIALISED void unpack_below(poly *a, const uint8_t *in, coefficient top, int width) {
    unpack(a, in, width);
    EACH_COEFFICIENT(i) {
        a->at[i] = top - a->at[i];
    }
}

#endif
