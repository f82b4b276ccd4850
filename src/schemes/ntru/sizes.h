/* NTRU's byte layouts, derived from params.h. No encoding stores coefficient n - 1. */
#ifndef SIZES_H
#define SIZES_H

#include <stddef.h>

#include "params.h"

#define NTRU_Q (1 << NTRU_Q_BITS)
#define STORED ((size_t)NTRU_N - 1) /* coefficients; also the index of the top one */
#define WEIGHT (NTRU_Q / 8 - 2)     /* of a fixed-type polynomial, in HPS */

#define KEY_BYTES ((size_t)32)
#define TRIT_BYTES ((STORED + 4) / 5)
#define POLY_BYTES ((STORED * NTRU_Q_BITS + 7) / 8) /* a public key, or a ciphertext */
#define PADDING_BITS (8 * POLY_BYTES - STORED * NTRU_Q_BITS)

/* A byte for each trit of the first polynomial; in HPS, 30 bits for each of the second. */
#define SORT_KEY_BITS 30
#define COIN_BYTES (STORED + (NTRU_HRSS ? STORED : STORED * SORT_KEY_BITS / 8))

/* sk: f, its inverse modulo 3, the inverse of h modulo q, then the rejection key. */
#define SK_F_INVERSE TRIT_BYTES
#define SK_H_INVERSE (2 * TRIT_BYTES)
#define SK_REJECTION_KEY (SK_H_INVERSE + POLY_BYTES)

#endif
