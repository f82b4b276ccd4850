/* The NIST KEM API. */
#if defined(SUPERCOP)
#include "crypto_kem.h"
#endif

#include "api.h"
#include "backend.h"
#include "buffers.h"
#include "kem.h"
#include "wipe.h"

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    int failed = 0;
    RUN_AND_WIPE(failed = kem_keypair(pk, sk), BACKEND_KEYPAIR_BYTES);
    clear_if(failed, pk, CRYPTO_PUBLICKEYBYTES);
    clear_if(failed, sk, CRYPTO_SECRETKEYBYTES);
    return failed;
}

/* The schemes write the ciphertext while they still read the key. Out of line, so that only a
 * caller whose buffers overlap pays for the copy. */
/* NOLINTBEGIN(misc-no-recursion): it recurses once, since the copy overlaps nothing */
static CT_NOINLINE int encapsulate_to_copy(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    uint8_t copy[CRYPTO_PUBLICKEYBYTES];

    memcpy(copy, pk, sizeof copy);
    return crypto_kem_enc(ct, ss, copy);
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    int failed = 0;
    if (overlap(ct, CRYPTO_CIPHERTEXTBYTES, pk, CRYPTO_PUBLICKEYBYTES)) {
        return encapsulate_to_copy(ct, ss, pk);
    }
    RUN_AND_WIPE(failed = kem_encapsulate(ct, ss, pk), BACKEND_ENCAPSULATE_BYTES);
    clear_if(failed, ct, CRYPTO_CIPHERTEXTBYTES);
    clear_if(failed, ss, CRYPTO_BYTES);
    return failed;
}
/* NOLINTEND(misc-no-recursion) */

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    int failed = 0;
    RUN_AND_WIPE(failed = kem_decapsulate(ss, ct, sk), BACKEND_DECAPSULATE_BYTES);
    clear_if(failed, ss, CRYPTO_BYTES);
    return failed;
}
