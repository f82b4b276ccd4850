/* The NIST signature API: key generation. */
#if defined(SUPERCOP)
#include "crypto_sign.h"
#endif

#include "api.h"
#include "backend.h"
#include "buffers.h"
#include "sign.h"
#include "wipe.h"

int crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
    int failed = 0;
    RUN_AND_WIPE(failed = sign_keypair(pk, sk), BACKEND_KEYPAIR_BYTES);
    clear_if(failed, pk, CRYPTO_PUBLICKEYBYTES);
    clear_if(failed, sk, CRYPTO_SECRETKEYBYTES);
    return failed;
}
