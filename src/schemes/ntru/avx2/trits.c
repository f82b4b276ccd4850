/* The steps of trits.h, on vectors. */
#include "trits.h"

#include "ct.h"
#include "fields.h"

#define VECTORS (PADDED / LANES)
#define GROUPS ((TRIT_BYTES + LANES - 1) / LANES) /* of 16 bytes, or five vectors of trits */

/* Bytes `first` to `first` + 3 in the words of the lower half, and 8 further on in the upper. */
INLINE vector four_bytes(const uint16_t *trits, size_t first) {
    const vector weights = _mm256_setr_epi16(1, 3, 9, 27, 81, 0, 0, 0, 1, 3, 9, 27, 81, 0, 0, 0);
    vector terms[4];

    UNROLLED for (size_t k = 0; k < 4; k++) {
        const uint16_t *five = trits + 5 * (first + k);
        terms[k] = _mm256_madd_epi16(load_halves(five, five + 5 * LANES / 2), weights);
    }
    return _mm256_hadd_epi32(_mm256_hadd_epi32(terms[0], terms[1]),
                             _mm256_hadd_epi32(terms[2], terms[3]));
}

void trits_pack(uint8_t *out, const poly *a) {
    uint16_t trits[(5 * GROUPS + 1) * LANES] LINE_ALIGNED;
    uint8_t bytes[GROUPS * LANES];

    memcpy(trits, a, sizeof *a);
    memset(trits + STORED, 0, sizeof trits - 2 * STORED);
    for (size_t i = 0; i < sizeof bytes; i += LANES) {
        vector wide = _mm256_packus_epi32(four_bytes(trits, i), four_bytes(trits, i + 4));
        store_half(bytes + i, _mm_packus_epi16(low_half(wide), high_half(wide)));
    }
    memcpy(out, bytes, TRIT_BYTES);
}

/* Trit 16 v + i is digit k of its byte: the top one of byte 3^(4 - k) / 243, as a fraction. */
#define DIGIT(i, v) ((16 * (v) + (i)) % 5)
#define SOURCE(i, v) (short)(NO_BYTE << 8 | (16 * (v) + (i)) / 5)
#define POWER(k) ((k) == 0 ? 81 : (k) == 1 ? 27 : (k) == 2 ? 9 : (k) == 3 ? 3 : 1)
#define FACTOR(i, v) (short)(270 * POWER(DIGIT(i, v)))
#define UPPER_SOURCE(i, v) SOURCE((i) + 8, v)
#define UPPER_FACTOR(i, v) FACTOR((i) + 8, v)

void trits_unpack(poly *out, const uint8_t *in) {
    uint8_t bytes[GROUPS * LANES] = {0};

    memcpy(bytes, in, TRIT_BYTES);
    for (size_t i = 0; i < GROUPS; i++) {
        vector group = _mm256_broadcastsi128_si256(load_half(bytes + LANES * i));
        UNROLLED for (int v = 0; v < 5; v++) {
            vector sources = _mm256_setr_epi16(EIGHT(SOURCE, v), EIGHT(UPPER_SOURCE, v));
            vector factors = _mm256_setr_epi16(EIGHT(FACTOR, v), EIGHT(UPPER_FACTOR, v));
            vector fractions = _mm256_mullo_epi16(_mm256_shuffle_epi8(group, sources), factors);
            if (5 * i + (size_t)v < VECTORS) {
                out->vectors[5 * i + (size_t)v] = _mm256_mulhi_epu16(fractions, splat16(3));
            }
        }
    }
    poly_clear_from(out, STORED);
}

#if NTRU_HRSS

/* Lane i - 1 in each lane i, and the last of `before` in the first. */
INLINE vector previous_lanes(vector before, vector v) {
    return _mm256_alignr_epi8(v, _mm256_permute2x128_si256(before, v, 0x21), 14);
}

void poly_times_one_minus_x(poly *a) {
    vector before = splat16(a->coefficients[STORED]);

    for (size_t i = 0; i < VECTORS; i++) {
        vector v = a->vectors[i];
        a->vectors[i] = lanes_subtract(v, previous_lanes(before, v));
        before = v;
    }
}

void trits_lift(poly *m) {
    const vector last_lane = splat16(0x0F0E);
    uint32_t sum = poly_masked_sum(m, 3);
    vector multiple = lanes_times(lanes_modulo_3(splat16((int)sum)), 3 - NTRU_N % 3);
    vector running = splat16(0);

    for (size_t i = 0; i < VECTORS; i++) {
        vector sums = lanes_add(m->vectors[i], multiple);
        sums = lanes_add(sums, _mm256_slli_si256(sums, 2));
        sums = lanes_add(sums, _mm256_slli_si256(sums, 4));
        sums = lanes_add(sums, _mm256_slli_si256(sums, 8));
        vector halves = _mm256_shuffle_epi8(sums, last_lane);
        sums = lanes_add(sums, _mm256_permute2x128_si256(halves, halves, 0x08));
        m->vectors[i] = lanes_add(sums, running);
        running = lanes_add(running, lanes_add(halves, _mm256_permute4x64_epi64(halves, 0x4E)));
    }
    poly_reduce_3_phi(m);
    poly_trits_to_signed(m);
    poly_times_one_minus_x(m);
}

void trits_correlate(poly *a) {
    vector before = splat16(0), products = before;

    poly_clear_from(a, STORED);
    for (size_t i = 0; i < VECTORS; i++) {
        vector v = lanes_subtract(a->vectors[i] & splat16(1), lanes_shift_right(a->vectors[i], 1));
        products = lanes_add(products, _mm256_sign_epi16(v, previous_lanes(before, v)));
        before = v;
    }
    vector negate = splat32((int32_t)(ct_mask_negative(lanes_sum(products) << 16) & 3));
    for (size_t i = 0; i < VECTORS; i++) {
        a->vectors[i] ^= negate & _mm256_cmpgt_epi16(a->vectors[i], splat16(0));
    }
}

#else

void trits_lift(poly *m) {
    poly_trits_to_signed(m);
}

#endif
