/* LAC's IND-CPA encryption. Each is kept out of line, so that their frames never add up. */
#ifndef PKE_H
#define PKE_H

#include <stdint.h>

#include "ct.h"

/* Writes pk, and the first SK_PK bytes of sk. */
#define pke_keypair NAMESPACE(pke_keypair)
CT_NOINLINE void pke_keypair(uint8_t *pk, uint8_t *sk, const uint8_t *seed);

#define pke_encrypt NAMESPACE(pke_encrypt)
CT_NOINLINE void pke_encrypt(uint8_t *ct, const uint8_t *message, const uint8_t *coins,
                             const uint8_t *pk);

#define pke_decrypt NAMESPACE(pke_decrypt)
CT_NOINLINE void pke_decrypt(uint8_t *message, const uint8_t *ct, const uint8_t *sk);

#endif
