/* The NIST signature API, as in pqm4. What handles secrets ends by wiping the stack that it used.
 */
#include <string.h>

#if defined(SUPERCOP)
#include "crypto_sign.h"
#endif

#include "api.h"
#include "backend.h"
#include "frames.h"
#include "sign.h"

#if defined(SUPERCOP) /* it has three functions, and wider lengths */
typedef unsigned long long length_type;
#define OUTSIDE_SUPERCOP static
#else
typedef size_t length_type;
#define OUTSIDE_SUPERCOP
#endif

int crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
    int failed = 0;
    CT_BELOW_WIPE_FRAME(failed = sign_keypair(pk, sk));
    ct_wipe_stack(BACKEND_KEYPAIR_BYTES + FRAME_BYTES);
    if (failed) {
        memset(pk, 0, CRYPTO_PUBLICKEYBYTES);
        memset(sk, 0, CRYPTO_SECRETKEYBYTES);
    }
    return failed;
}

OUTSIDE_SUPERCOP int crypto_sign_verify_ctx(const uint8_t *sig, size_t siglen, const uint8_t *m,
                                            size_t mlen, const uint8_t *ctx, size_t ctxlen,
                                            const uint8_t *pk) {
    const sign_message message = {m, mlen, ctx, ctxlen};
    return siglen == CRYPTO_BYTES ? sign_verify(sig, &message, pk) : -1;
}

/* The signature, then the message. sm may overlap any input, so it is written last. */
static CT_NOINLINE int sign_attached(uint8_t *sm, const sign_message *message, const uint8_t *sk) {
    uint8_t signature[CRYPTO_BYTES];

    if (sign_create(signature, message, sk) != 0) {
        return -1;
    }
    if (message->length > 0) {
        memmove(sm + CRYPTO_BYTES, message->text, message->length);
    }
    memcpy(sm, signature, CRYPTO_BYTES);
    return 0;
}

OUTSIDE_SUPERCOP int crypto_sign_ctx(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen,
                                     const uint8_t *ctx, size_t ctxlen, const uint8_t *sk) {
    const sign_message message = {m, mlen, ctx, ctxlen};
    int failed = 0;
    CT_BELOW_WIPE_FRAME(failed = sign_attached(sm, &message, sk));
    ct_wipe_stack(CRYPTO_BYTES + BACKEND_SIGN_BYTES + FRAME_BYTES);
    *smlen = failed ? 0 : CRYPTO_BYTES + mlen;
    return failed;
}

/* Writes m only if the signature is valid. */
OUTSIDE_SUPERCOP int crypto_sign_open_ctx(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen,
                                          const uint8_t *ctx, size_t ctxlen, const uint8_t *pk) {
    *mlen = 0;
    if (smlen < CRYPTO_BYTES || crypto_sign_verify_ctx(sm, CRYPTO_BYTES, sm + CRYPTO_BYTES,
                                                       smlen - CRYPTO_BYTES, ctx, ctxlen, pk)) {
        return -1;
    }
    *mlen = smlen - CRYPTO_BYTES;
    if (*mlen > 0) {
        memmove(m, sm + CRYPTO_BYTES, *mlen);
    }
    return 0;
}

int crypto_sign(uint8_t *sm, length_type *smlen, const uint8_t *m, length_type mlen,
                const uint8_t *sk) {
    size_t length = 0;
    int failed = crypto_sign_ctx(sm, &length, m, (size_t)mlen, NULL, 0, sk);
    *smlen = length;
    return failed;
}

int crypto_sign_open(uint8_t *m, length_type *mlen, const uint8_t *sm, length_type smlen,
                     const uint8_t *pk) {
    size_t length = 0;
    int failed = crypto_sign_open_ctx(m, &length, sm, (size_t)smlen, NULL, 0, pk);
    *mlen = length;
    return failed;
}

#if !defined(SUPERCOP)
int crypto_sign_signature_ctx(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                              const uint8_t *ctx, size_t ctxlen, const uint8_t *sk) {
    const sign_message message = {m, mlen, ctx, ctxlen};
    int failed = 0;
    CT_BELOW_WIPE_FRAME(failed = sign_create(sig, &message, sk));
    ct_wipe_stack(BACKEND_SIGN_BYTES + FRAME_BYTES);
    if (failed) {
        memset(sig, 0, CRYPTO_BYTES);
    }
    *siglen = failed ? 0 : CRYPTO_BYTES;
    return failed;
}

int crypto_sign_signature(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                          const uint8_t *sk) {
    return crypto_sign_signature_ctx(sig, siglen, m, mlen, NULL, 0, sk);
}

int crypto_sign_verify(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                       const uint8_t *pk) {
    return crypto_sign_verify_ctx(sig, siglen, m, mlen, NULL, 0, pk);
}
#endif
