/* Saber's byte layouts and rounding constants, derived from params.h. */
#ifndef SIZES_H
#define SIZES_H

#include <stddef.h>

#include "params.h"

#define SEED_BYTES ((size_t)32) /* also a message, a hash and a key */

#define POLY_BYTES(bits) ((size_t)SABER_N / 8 * (bits))
#define VECTOR_BYTES(bits) (SABER_RANK * POLY_BYTES(bits))

/* pk: the rounded vector b, then the matrix seed. */
#define PK_MATRIX_SEED VECTOR_BYTES(SABER_P_BITS)
#define PK_BYTES (PK_MATRIX_SEED + SEED_BYTES)

/* sk: the secret vector s, pk, the hash of pk, then the rejection key. */
#define SK_PK VECTOR_BYTES(SABER_Q_BITS)
#define SK_PK_HASH (SK_PK + PK_BYTES)
#define SK_REJECTION_KEY (SK_PK_HASH + SEED_BYTES)

/* ct: the rounded vector, then the polynomial that hides the message. */
#define CT_HIDDEN_MESSAGE VECTOR_BYTES(SABER_P_BITS)
#define CT_BYTES (CT_HIDDEN_MESSAGE + POLY_BYTES(SABER_T_BITS))

/* The specification's h1, which turns a shift into rounding, and h2, which centres the noise. */
#define ROUNDING (1 << (SABER_Q_BITS - SABER_P_BITS - 1))
#define DECODING ((1 << (SABER_P_BITS - 2)) - (1 << (SABER_P_BITS - SABER_T_BITS - 1)) + ROUNDING)

#endif
