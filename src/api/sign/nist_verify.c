/* The NIST signature API, as in pqm4: verification. The message may be secret, so it wipes too. */
#include <string.h>

#if defined(SUPERCOP)
#include "crypto_sign.h"
#endif

#include "api.h"
#include "backend.h"
#include "sign.h"
#include "wipe.h"

int verify_detached(const uint8_t *sig, size_t siglen, const sign_message *message,
                    const uint8_t *pk) {
    int failed = -1;
    if (siglen == CRYPTO_BYTES) {
        RUN_AND_WIPE(failed = sign_verify(sig, message, pk), BACKEND_VERIFY_BYTES);
    }
    return failed;
}

/* Writes m only if the signature is valid. */
OUTSIDE_SUPERCOP int crypto_sign_open_ctx(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
                                          const uint8_t *ctx, size_t ctxlen, const uint8_t *pk) {
    *mlen = 0;
    if (smlen < CRYPTO_BYTES) {
        return -1;
    }
    const sign_message message = {sm + CRYPTO_BYTES, smlen - CRYPTO_BYTES, ctx, ctxlen, PLAIN_TEXT};
    if (verify_detached(sm, CRYPTO_BYTES, &message, pk) != 0) {
        return -1;
    }
    if (message.length > 0) {
        memmove(m, message.text, message.length);
    }
    *mlen = message.length;
    return 0;
}

int crypto_sign_open(uint8_t *m, length_type *mlen, const uint8_t *sm, length_type smlen,
                     const uint8_t *pk) {
    size_t length = 0;
    int failed = crypto_sign_open_ctx(m, &length, sm, (size_t)smlen, NULL, 0, pk);
    *mlen = length;
    return failed;
}

#if !defined(SUPERCOP)
int crypto_sign_verify_ctx(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                           const uint8_t *ctx, size_t ctxlen, const uint8_t *pk) {
    const sign_message message = {m, mlen, ctx, ctxlen, PLAIN_TEXT};
    return verify_detached(sig, siglen, &message, pk);
}

int crypto_sign_verify(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                       const uint8_t *pk) {
    return crypto_sign_verify_ctx(sig, siglen, m, mlen, NULL, 0, pk);
}
#endif
