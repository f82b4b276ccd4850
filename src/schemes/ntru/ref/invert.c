/* The two inversions, as batches of divsteps. */
#include "divsteps.h"

/* One plane modulo 2, and two modulo 3. */
static inline void divsteps_load(uint32_t *fg, const poly *a, size_t planes) {
    const size_t unused = 32 * FG_COLUMNS - STORED; /* bits below g */
    const uint32_t top = a->coefficients[STORED];

    for (size_t column = 0, i = 0; column < FG_COLUMNS; column++, fg += 2 * planes) {
        uint32_t low = 0, high = 0;
        LANES_UNROLLED for (; i < 32 * (column + 1) - unused; i++) {
            uint32_t digit = a->coefficients[i] ^ top;
            low = low >> 1 | digit << 31;
            high = high >> 1 | digit >> 1 << 31;
        }
        fg[0] = UINT32_MAX << (column == 0 ? unused - 1 : 0);
        fg[planes] = low;
        if (planes == 2) {
            fg[1] = 0, fg[2] = low | high, fg[3] = high;
        }
    }
}

/* Coefficient i is at bit n - 1 + i of v. */
static inline void divsteps_store(poly *out, const uint32_t *vr, uint32_t negate, size_t planes) {
    for (size_t i = 0; i < STORED;) {
        size_t column = (STORED + i) / 32, skipped = (STORED + i) % 32;
        size_t end = i + 32 - skipped < STORED ? i + 32 - skipped : STORED;
        uint32_t nonzero = vr[2 * planes * column] >> skipped;
        uint32_t negative = planes == 2 ? nonzero & (vr[4 * column + 1] ^ negate) >> skipped : 0;
        LANES_UNROLLED for (; i < end; i++, nonzero >>= 1, negative >>= 1) {
            out->coefficients[i] = (uint16_t)((nonzero & 1) + (negative & 1));
        }
    }
    poly_clear_from(out, STORED);
}

static inline void divsteps_invert(poly *out, const poly *a, size_t planes,
                                   uint32_t (*run)(const divstep_batch *, uint32_t)) {
    uint32_t fg_room[4 * (1 + FG_COLUMNS)] = {0}, vr_room[4 * (1 + VR_COLUMNS)] = {0}, delta = 1;
    uint32_t *fg = fg_room + 4, *vr = vr_room + 4;
    divstep_batch batch;

    divsteps_load(fg, a, planes);
    vr[planes] = 2;
    batch.fg_end = fg + 2 * planes * FG_COLUMNS;
    /* Only the top bits of (f, g) can still reach the top. (v, r) has reached bit done + 1, and
     * only n - 1 bits below that can still reach the result. */
    for (size_t done = 0, top = 1; done < STEPS; done += batch.steps, top++) {
        size_t reach = (STEPS - done + 31) / 32;
        batch.steps = (32 * top - 2 < STEPS ? 32 * top - 2 : STEPS) - done;
        batch.fg_columns = reach < FG_COLUMNS ? reach : FG_COLUMNS;
        batch.vr_end = vr + 2 * planes * top;
        batch.vr_columns = top - (done < STORED ? 0 : (done + 2 - STORED) / 32);
        delta = run(&batch, delta);
    }
    divsteps_store(out, vr, planes == 2 ? ct_mask_negative(batch.fg_end[-3]) : 0, planes);
}

void invert_modulo_2(poly *out, const poly *a) {
    divsteps_invert(out, a, 1, divsteps_2);
}

#ifndef INVERSION_CHAIN /* with which the Cortex-M4 exponentiates instead */
void invert_modulo_3(poly *out, const poly *a) {
    divsteps_invert(out, a, 2, divsteps_3);
}
#endif
