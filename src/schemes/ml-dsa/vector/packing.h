/* What ml-common/ref/packing.h describes. Only z and the mask have fields that are not narrow. */
#ifndef PACKING_H
#define PACKING_H

#include "narrow_packing.h"
#include "wide_fields.h"

INLINE void pack(uint8_t *out, const poly *a, int width) {
    if (width > NARROW) {
        pack_wide(out, a, width);
    } else {
        pack_narrow(out, a, width);
    }
}

INLINE void unpack(poly *a, const uint8_t *in, int width) {
    if (width > NARROW) {
        unpack_wide(a, in, width);
    } else {
        unpack_narrow(a, in, width);
    }
}

#endif
