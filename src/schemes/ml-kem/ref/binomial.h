/* Adds SamplePolyCBD (algorithm 8) of these bytes, for an eta of 2 or 3. */
#ifndef BINOMIAL_H
#define BINOMIAL_H

#include "packing.h"

static inline void add_binomial_2(poly *restrict a, const uint8_t *restrict bytes) {
    INTERLEAVED for (size_t i = 0; i < ML_N / 2; i++) {
        uint8_t counts = (uint8_t)((bytes[i] & 0x55) + (bytes[i] >> 1 & 0x55));
        a->at[2 * i] = (coefficient)(a->at[2 * i] + (counts & 3) - (counts >> 2 & 3));
        a->at[2 * i + 1] = (coefficient)(a->at[2 * i + 1] + (counts >> 4 & 3) - (counts >> 6));
    }
}

static inline void add_binomial_3(poly *restrict a, const uint8_t *bytes) {
    poly fields;
    unpack(&fields, bytes, 6);
    EACH_COEFFICIENT(i) {
        uint16_t bits = (uint16_t)fields.at[i];
        uint16_t counts = (uint16_t)((bits & 9) + (bits >> 1 & 9) + (bits >> 2 & 9));
        a->at[i] = (coefficient)(a->at[i] + (counts & 7) - (counts >> 3));
    }
}

#endif
