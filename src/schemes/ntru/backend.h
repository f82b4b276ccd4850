/* The steps of NTRU that a back end provides. Byte arrays may have any alignment. */
#ifndef BACKEND_H
#define BACKEND_H

#include "ct.h"
#include "poly.h"

#include "layout.h" /* the back end's prepared `factor`, and its stack use */

/* The operations' own buffers, and the largest that a step adds. */
#define BACKEND_KEYPAIR_BYTES (5 * sizeof(poly) + sizeof(factor) + BACKEND_STEP_BYTES)
#define BACKEND_ENCAPSULATE_BYTES                                                                  \
    (2 * sizeof(poly) + sizeof(factor) + 2 * TRIT_BYTES + BACKEND_STEP_BYTES)
#define BACKEND_DECAPSULATE_BYTES (BACKEND_ENCAPSULATE_BYTES + sizeof(poly))

/* Products modulo q, centred. A factor is prepared once and used any number of times, and `out`
 * may be `a`. A small factor's magnitudes are at most 1, or 2 in HRSS, and add up to less than n.
 * The other operand must then be centred. */
#define prepare_small NAMESPACE(prepare_small)
CT_NOINLINE void prepare_small(factor *out, const poly *b);

#define multiply_small NAMESPACE(multiply_small)
CT_NOINLINE void multiply_small(poly *out, const poly *a, const factor *b);

#define prepare_any NAMESPACE(prepare_any)
CT_NOINLINE void prepare_any(factor *out, const poly *b);

#define multiply_any NAMESPACE(multiply_any)
CT_NOINLINE void multiply_any(poly *out, const poly *a, const factor *b);

/* Only the low nine bits need be right. A back end that gains nothing by that gives an alias. */
#ifndef multiply_9_bits
#define multiply_9_bits NAMESPACE(multiply_9_bits)
CT_NOINLINE void multiply_9_bits(poly *out, const poly *a, const factor *b);
#endif

/* From trits to a result in [0, 8192) that is right modulo 3. `out` may be an operand. */
#define multiply_modulo_3 NAMESPACE(multiply_modulo_3)
CT_NOINLINE void multiply_modulo_3(poly *out, const poly *a, const poly *b);

/* From any operands to a result whose low two bits are right. `out` may be an operand. */
#define multiply_modulo_4 NAMESPACE(multiply_modulo_4)
CT_NOINLINE void multiply_modulo_4(poly *out, const poly *a, const poly *b);

/* Inverses modulo Phi; zero gives zero. Of trits with a zero on top, and of any low bits. */
#define invert_modulo_3 NAMESPACE(invert_modulo_3)
CT_NOINLINE void invert_modulo_3(poly *out, const poly *a);

#define invert_modulo_2 NAMESPACE(invert_modulo_2)
CT_NOINLINE void invert_modulo_2(poly *out, const poly *a);

/* POLY_BYTES, to and from n - 1 coefficients. Unpacking centres them, and clears the top one. */
#define pack_modulo_q NAMESPACE(pack_modulo_q)
CT_NOINLINE void pack_modulo_q(uint8_t *out, const poly *a);

#define unpack_modulo_q NAMESPACE(unpack_modulo_q)
CT_NOINLINE void unpack_modulo_q(poly *out, const uint8_t *in);

#if !NTRU_HRSS
/* n - 1 fields of SORT_KEY_BITS, each at the top of a word whose low two bits are zero. */
#define read_sort_keys NAMESPACE(read_sort_keys)
CT_NOINLINE void read_sort_keys(int32_t *keys, const uint8_t *in);

/* Sorts n - 1 keys, in an array that has room for SORT_ROOM. */
#define sort_keys NAMESPACE(sort_keys)
CT_NOINLINE void sort_keys(int32_t *keys);
#endif

#endif
