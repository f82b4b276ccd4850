/* K-PKE of FIPS 203. Seeds, coins and messages have SEED_BYTES. */
#ifndef PKE_H
#define PKE_H

#include "sample.h"

/* Writes pk, and the first SK_PK bytes of sk. */
#define pke_keypair NAMESPACE(pke_keypair)
CT_NOINLINE void pke_keypair(uint8_t *pk, uint8_t *sk, const uint8_t *seed);

/* `matrix` has been started, transposed, on this queue. Returns non-zero if pk has a coefficient
 * of q or more. The ciphertext is then that of the coefficients modulo q. */
#define pke_encrypt NAMESPACE(pke_encrypt)
CT_NOINLINE uint32_t pke_encrypt(uint8_t *ct, const uint8_t *message, const uint8_t *coins,
                                 const uint8_t *pk, const matrix_streams *matrix,
                                 hash_queue *queue);

#define pke_decrypt NAMESPACE(pke_decrypt)
CT_NOINLINE void pke_decrypt(uint8_t *message, const uint8_t *ct, const uint8_t *sk);

#endif
