/* Saber's IND-CPA encryption. Seeds, coins and messages have SEED_BYTES. */
#ifndef PKE_H
#define PKE_H

#include <stdint.h>

#include "backend.h"
#include "ct.h"

/* Writes pk, and the first SK_PK bytes of sk. Returns non-zero if the random source fails. */
#define pke_keypair NAMESPACE(pke_keypair)
CT_NOINLINE int pke_keypair(uint8_t *pk, uint8_t *sk);

/* `matrix` has been started with pk's seed. */
#define pke_encrypt NAMESPACE(pke_encrypt)
CT_NOINLINE void pke_encrypt(uint8_t *ct, const uint8_t *message, const uint8_t *coins,
                             const uint8_t *pk, matrix_source *matrix);

/* Returns zero if pke_encrypt would write ct, and otherwise any other value. */
#define pke_encrypt_differs NAMESPACE(pke_encrypt_differs)
CT_NOINLINE uint32_t pke_encrypt_differs(const uint8_t *ct, const uint8_t *message,
                                         const uint8_t *coins, const uint8_t *pk,
                                         matrix_source *matrix);

/* Kept out of line, so that its frame and re-encryption's never add up. */
#define pke_decrypt NAMESPACE(pke_decrypt)
CT_NOINLINE void pke_decrypt(uint8_t *message, const uint8_t *ct, const uint8_t *sk);

#endif
