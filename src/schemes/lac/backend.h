/* The steps of LAC that a back end provides. Byte arrays may have any alignment. */
#ifndef BACKEND_H
#define BACKEND_H

#include <stdint.h>

#include "ct.h"
#include "layout.h" /* the back end's short_poly and short_operand, and its stack use */
#include "sizes.h"

/* A short polynomial comes from a shuffle of the deck 0 ... n - 1. Step i swaps card i with card
 * d_i, the first unused draw that is at least i. The first WEIGHT cards are then the positions. */

/* `done` < WEIGHT accepted draws stand at the start of `draws`, and a batch of little-endian bytes
 * at slot WEIGHT. Appends the accepted ones modulo n, and returns the new count. Once that reaches
 * WEIGHT, only the first WEIGHT slots mean anything. */
#define accept_draws NAMESPACE(accept_draws)
CT_NOINLINE uint32_t accept_draws(uint16_t *draws, uint32_t done);

/* Writes the positions as the secret key holds them. */
#define positions_from_draws NAMESPACE(positions_from_draws)
CT_NOINLINE void positions_from_draws(uint8_t *positions, const uint16_t *draws);

/* Any bytes are safe: positions count modulo n, and -1 wins a clash. */
#define short_from_positions NAMESPACE(short_from_positions)
CT_NOINLINE void short_from_positions(short_poly *out, const uint8_t *positions);

/* Both of the above in one. */
#define short_from_draws NAMESPACE(short_from_draws)
CT_NOINLINE void short_from_draws(short_poly *out, const uint16_t *draws);

/* Readies s, of weight at most WEIGHT, for any number of products. */
#define prepare_operand NAMESPACE(prepare_operand)
CT_NOINLINE void prepare_operand(short_operand *out, const short_poly *s);

/* out = a s + e, in [0, q). The bytes of a may have any value, and `out` may be `a`. */
#define multiply_add NAMESPACE(multiply_add)
CT_NOINLINE void multiply_add(uint8_t *out, const uint8_t *a, const short_operand *s,
                              const short_poly *e);

/* Writes c2, from b r + e + the codeword's bits. Overwrites e. */
#define hide_codeword NAMESPACE(hide_codeword)
CT_NOINLINE void hide_codeword(uint8_t *c2, const uint8_t *b, const short_operand *r, short_poly *e,
                               const uint8_t *codeword);

/* A bit is 1 if its two coefficients of c2 - c1 s are, together, within ONE_BIT of ONE_BIT. */
#define recover_codeword NAMESPACE(recover_codeword)
CT_NOINLINE void recover_codeword(uint8_t *codeword, const uint8_t *ct, const short_operand *s);

#define bch_parity NAMESPACE(bch_parity)
CT_NOINLINE void bch_parity(uint8_t *parity, const uint8_t *message);

/* Writes the message of the nearest codeword if it is near enough, and otherwise some message. */
#define bch_decode NAMESPACE(bch_decode)
CT_NOINLINE void bch_decode(uint8_t *message, const uint8_t *codeword);

#endif
