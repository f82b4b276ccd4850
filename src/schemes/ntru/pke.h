/* NTRU's deterministic encryption. Its plaintext is the packed trits of r, then those of m. */
#ifndef PKE_H
#define PKE_H

#include "ct.h"
#include "sizes.h"

#define PLAINTEXT_BYTES (2 * TRIT_BYTES)

/* Writes pk, and sk up to its rejection key. Returns non-zero if the random source fails. */
#define pke_keypair NAMESPACE(pke_keypair)
CT_NOINLINE int pke_keypair(uint8_t *pk, uint8_t *sk);

/* Draws a plaintext and encrypts it. Returns non-zero if the random source fails. */
#define pke_encrypt_random NAMESPACE(pke_encrypt_random)
CT_NOINLINE int pke_encrypt_random(uint8_t *ct, uint8_t *plaintext, const uint8_t *pk);

/* Returns zero if ct is the encryption of this plaintext, and otherwise any other value. */
#define pke_decrypt NAMESPACE(pke_decrypt)
CT_NOINLINE uint32_t pke_decrypt(uint8_t *plaintext, const uint8_t *ct, const uint8_t *sk);

#endif
