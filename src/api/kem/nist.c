/* The NIST KEM API. Each function ends by wiping all the stack that the operation used. */
#include <string.h>

#if defined(SUPERCOP)
#include "crypto_kem.h"
#endif

#include "api.h"
#include "backend.h"
#include "frames.h"
#include "kem.h"

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    int failed = 0;
    CT_BELOW_WIPE_FRAME(failed = kem_keypair(pk, sk));
    ct_wipe_stack(BACKEND_KEYPAIR_BYTES + FRAME_BYTES);
    if (failed) {
        memset(pk, 0, CRYPTO_PUBLICKEYBYTES);
        memset(sk, 0, CRYPTO_SECRETKEYBYTES);
    }
    return failed;
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    int failed = 0;
    CT_BELOW_WIPE_FRAME(failed = kem_encapsulate(ct, ss, pk));
    ct_wipe_stack(BACKEND_ENCAPSULATE_BYTES + FRAME_BYTES);
    if (failed) {
        memset(ct, 0, CRYPTO_CIPHERTEXTBYTES);
        memset(ss, 0, CRYPTO_BYTES);
    }
    return failed;
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    int failed = 0;
    CT_BELOW_WIPE_FRAME(failed = kem_decapsulate(ss, ct, sk));
    ct_wipe_stack(BACKEND_DECAPSULATE_BYTES + FRAME_BYTES);
    if (failed) {
        memset(ss, 0, CRYPTO_BYTES);
    }
    return failed;
}
