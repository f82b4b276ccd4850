/* NTRU's steps in portable C, with schoolbook multiplication modulo 2^16. */
#include "backend.h"

#include <string.h>

#include "bits.h"
#include "divsteps.h"

void prepare_any(factor *out, const poly *b) {
    memcpy(out->doubled, b->coefficients, sizeof b->coefficients);
    memcpy(out->doubled + NTRU_N, b->coefficients, sizeof b->coefficients);
}

/* Products are formed in 32 bits: two uint16_t would overflow int. */
static void convolve(poly *out, const poly *a, const factor *b) {
    poly sums = {{0}};
    for (size_t i = 0; i < NTRU_N; i++) {
        uint32_t scale = a->coefficients[i];
        for (size_t j = 0; j < NTRU_N; j++) {
            sums.coefficients[j] += (uint16_t)(scale * b->doubled[NTRU_N - i + j]);
        }
    }
    *out = sums;
}

void multiply_any(poly *out, const poly *a, const factor *b) {
    convolve(out, a, b);
    poly_scale(out, 1);
}

void prepare_small(factor *out, const poly *b) {
    prepare_any(out, b);
}

void multiply_small(poly *out, const poly *a, const factor *b) {
    multiply_any(out, a, b);
}

void multiply_modulo_3(poly *out, const poly *a, const poly *b) {
    factor prepared;
    prepare_any(&prepared, b);
    convolve(out, a, &prepared);
}

void multiply_modulo_4(poly *out, const poly *a, const poly *b) {
    multiply_modulo_3(out, a, b);
}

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

void pack_modulo_q(uint8_t *out, const poly *a) {
    bits_pack(out, a->coefficients, STORED, NTRU_Q_BITS);
}

void unpack_modulo_q(poly *out, const uint8_t *in) {
    bits_unpack(out->coefficients, in, STORED, NTRU_Q_BITS);
    poly_clear_from(out, STORED);
    poly_scale(out, 1);
}

#if !NTRU_HRSS

void read_sort_keys(int32_t *keys, const uint8_t *in) {
    for (size_t i = 0; i < STORED; i += 4, in += 4 * SORT_KEY_BITS / 8) {
        uint16_t halves[8];
        bits_unpack(halves, in, 8, SORT_KEY_BITS / 2);
        for (size_t k = 0; k < 4; k++) {
            uint32_t key = (uint32_t)halves[2 * k] << 2 | (uint32_t)halves[2 * k + 1] << 17;
            memcpy(&keys[i + k], &key, sizeof key);
        }
    }
}

/* The keys use all 32 bits, so their difference needs more. */
static void order(int32_t *low, int32_t *high) {
    uint32_t swap = ct_mask_negative((uint32_t)((uint64_t)((int64_t)*high - *low) >> 32));
    int32_t change = (*low ^ *high) & -(int32_t)(swap & 1);
    *low ^= change;
    *high ^= change;
}

/* A bitonic network whose comparators all point one way, so that it serves any length. */
void sort_keys(int32_t *keys) {
    for (size_t block = 2; block < 2 * STORED; block *= 2) {
        for (size_t gap = block / 2; gap > 0; gap /= 2) {
            size_t partner = gap == block / 2 ? block - 1 : gap;
            for (size_t i = 0; i < STORED; i++) {
                if ((i & gap) != 0) {
                    order(&keys[i ^ partner], &keys[i]);
                }
            }
        }
    }
}

#endif
