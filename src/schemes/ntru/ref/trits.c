/* The steps of trits.h, one coefficient after another. */
#include "trits.h"

#include "ct.h"

#define WHOLE_BYTES (STORED / 5)

void trits_pack(uint8_t *out, const poly *a) {
    const uint16_t *t = a->coefficients;
    LANES_UNROLLED for (size_t i = 0; i < WHOLE_BYTES; i++, t += 5) {
        out[i] = (uint8_t)(t[0] + 3 * (t[1] + 3 * (t[2] + 3 * (t[3] + 3 * t[4]))));
    }
#if (NTRU_N - 1) % 5
    uint32_t last = 0;
    for (size_t k = STORED % 5; k-- > 0;) {
        last = 3 * last + t[k];
    }
    out[WHOLE_BYTES] = (uint8_t)last;
#endif
}

/* byte / 243, as a fraction of 16 bits, gives up its trits from the top when multiplied by 3. */
static inline void unpack_byte(uint16_t *trits, uint32_t byte, size_t count) {
    uint32_t fraction = byte * 270;
    LANES_UNROLLED for (size_t k = 5; k-- > 0;) {
        fraction = 3 * (fraction & 0xFFFF);
        if (k < count) {
            trits[k] = (uint16_t)(fraction >> 16);
        }
    }
}

void trits_unpack(poly *out, const uint8_t *in) {
    for (size_t i = 0; i < WHOLE_BYTES; i++) {
        unpack_byte(out->coefficients + 5 * i, in[i], 5);
    }
    unpack_byte(out->coefficients + 5 * WHOLE_BYTES, in[TRIT_BYTES - 1], STORED % 5);
    poly_clear_from(out, STORED);
}

#if NTRU_HRSS

void poly_times_one_minus_x(poly *a) {
    uint32_t previous = a->coefficients[STORED];
    LANES_UNROLLED for (size_t i = 0; i < NTRU_N; i++) {
        uint32_t value = a->coefficients[i];
        a->coefficients[i] = (uint16_t)(value - previous);
        previous = value;
    }
}

/* (x - 1) (m / (x - 1) modulo (3, Phi)). */
void trits_lift(poly *m) {
    /* Adding this multiple of Phi makes the sum 0 modulo 3, so that x - 1 divides exactly. */
    uint32_t sum = poly_masked_sum(m, 3);
    uint32_t multiple = (3 - NTRU_N % 3) * (sum - 3 * ((sum * 21846) >> 16)), running = 0;

    /* Negated, this is the quotient. It stays within 6 n. */
    LANES_UNROLLED for (size_t i = 0; i < NTRU_N; i++) {
        running += m->coefficients[i] + multiple;
        m->coefficients[i] = (uint16_t)running;
    }
    poly_reduce_3_phi(m);
    poly_trits_to_signed(m);
    poly_times_one_minus_x(m);
}

void trits_correlate(poly *a) {
    int32_t correlation = 0, previous = 0;
    LANES_UNROLLED for (size_t i = 0; i < STORED; i++) {
        int32_t value = (a->coefficients[i] & 1) - (a->coefficients[i] >> 1);
        correlation += previous * value;
        previous = value;
    }
    uint32_t negate = ct_mask_negative((uint32_t)correlation);
    LANES_UNROLLED for (size_t i = 0; i < STORED; i += 2) {
        uint32_t trit = a->coefficients[i];
        a->coefficients[i] = (uint16_t)(trit ^ (negate & 3 * ((trit | trit >> 1) & 1)));
    }
}

#else

void trits_lift(poly *m) {
    poly_trits_to_signed(m);
}

#endif
