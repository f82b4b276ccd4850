/* Steps on ternary polynomials that mix neighbouring coefficients. Each back end has its own. */
#ifndef TRITS_H
#define TRITS_H

#include "ct.h"
#include "poly.h"

/* Five trits to a byte. Unpacking gives trits for every byte, those above 242 too. */
#define trits_pack NAMESPACE(trits_pack)
CT_NOINLINE void trits_pack(uint8_t *out, const poly *a);

#define trits_unpack NAMESPACE(trits_unpack)
CT_NOINLINE void trits_unpack(poly *out, const uint8_t *in);

/* From a message's trits to the signed polynomial that stands for it in a ciphertext. */
#define trits_lift NAMESPACE(trits_lift)
CT_NOINLINE void trits_lift(poly *m);

#if NTRU_HRSS
#define poly_times_one_minus_x NAMESPACE(poly_times_one_minus_x)
CT_NOINLINE void poly_times_one_minus_x(poly *a);

/* Negates the even-numbered trits if neighbours correlate negatively. */
#define trits_correlate NAMESPACE(trits_correlate)
CT_NOINLINE void trits_correlate(poly *a);
#endif

#endif
