/* A batch of divsteps, in portable C. */
#include "divsteps.h"

/* g = (g + c f) << 1 and f = swap ? g : f, where c is 0, 1 or -1 by two masks. */
static inline void step(uint32_t *column, const uint32_t *end, size_t planes, uint32_t nonzero,
                        uint32_t negate, uint32_t swap) {
    for (uint32_t carries[2] = {0, 0}; column != end; column += 2 * planes) {
        uint32_t *f = column, *g = column + planes;
        uint32_t added = f[0] & nonzero, sum[2] = {g[0] ^ added, 0};
        if (planes == 2) {
            uint32_t sign = f[1] ^ negate, flips = g[0] & (g[1] ^ sign ^ added);
            sum[0] |= flips;
            sum[1] = sign ^ flips;
        }
        for (size_t k = 0; k < planes; k++) {
            f[k] ^= swap & (f[k] ^ g[k]);
            g[k] = sum[k] << 1 | carries[k];
            carries[k] = sum[k] >> 31;
        }
    }
}

static inline uint32_t divsteps(const divstep_batch *batch, uint32_t delta, size_t planes) {
    const uint32_t *f = batch->fg_end - 2 * planes, *g = batch->fg_end - planes;
    uint32_t *fg = batch->fg_end - 2 * planes * batch->fg_columns;
    uint32_t *vr = batch->vr_end - 2 * planes * batch->vr_columns;

    for (size_t i = 0; i < batch->steps; i++) {
        uint32_t nonzero = ct_mask_negative(g[0]);
        uint32_t negate = ~ct_mask_negative(f[planes - 1] ^ g[planes - 1]);
        uint32_t swap = nonzero & ct_mask_negative(0U - delta);
        delta = (delta ^ swap) - swap + 1;
        step(fg, batch->fg_end, planes, nonzero, negate, swap);
        step(vr, batch->vr_end, planes, nonzero, negate, swap);
    }
    return delta;
}

uint32_t divsteps_2(const divstep_batch *batch, uint32_t delta) {
    return divsteps(batch, delta, 1);
}

uint32_t divsteps_3(const divstep_batch *batch, uint32_t delta) {
    return divsteps(batch, delta, 2);
}
