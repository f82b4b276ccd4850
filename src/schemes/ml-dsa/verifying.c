/* Verification: ML-DSA.Verify and HashML-DSA.Verify (algorithms 3 and 5), round algorithm 8. */
#include "api.h"
#include "backend.h"
#include "prehash.h"

/* Whether HintBitUnpack (algorithm 21) refuses these bytes. */
static int hints_are_malformed(const uint8_t *hints) {
    size_t start = 0;
    for (size_t row = 0; row < ML_K; row++) {
        size_t end = hints[ML_OMEGA + row];
        if (end < start || end > ML_OMEGA) {
            return 1;
        }
        for (size_t i = start + 1; i < end; i++) {
            if (hints[i] <= hints[i - 1]) {
                return 1;
            }
        }
        start = end;
    }
    for (size_t i = start; i < ML_OMEGA; i++) {
        if (hints[i] != 0) {
            return 1;
        }
    }
    return 0;
}

int sign_verify(const uint8_t *signature, const sign_message *message, const uint8_t *pk) {
    mu_job mu;
    uint8_t *const challenge = mu.digest; /* it takes the place of mu */

    if (message_is_malformed(message) || hints_are_malformed(signature + SIGNATURE_HINTS)) {
        return -1;
    }
    mu.message = message;
    if (recover_challenge(challenge, signature, &mu, pk) != 0) {
        return -1;
    }
    return ct_difference(challenge, signature, ML_CHALLENGE_BYTES) ? -1 : 0;
}

#if !defined(SUPERCOP) /* which knows only the NIST API */

int crypto_sign_verify_mu(const uint8_t *sig, size_t siglen, const uint8_t *mu, const uint8_t *pk) {
    const sign_message message = {mu, DIGEST_BYTES, NULL, 0, GIVEN_MU};
    return verify_detached(sig, siglen, &message, pk);
}

int crypto_sign_verify_prehash(const uint8_t *sig, size_t siglen, const uint8_t *digest,
                               size_t digestlen, const char *hash, const uint8_t *ctx,
                               size_t ctxlen, const uint8_t *pk) {
    const sign_message message = {digest, digestlen, ctx, ctxlen, prehash_form(hash, digestlen)};
    return verify_detached(sig, siglen, &message, pk);
}

#endif
