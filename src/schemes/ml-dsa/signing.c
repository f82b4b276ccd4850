/* Signing: ML-DSA.Sign and HashML-DSA.Sign (algorithms 2 and 4), up to the loop of algorithm 7. */
#include <string.h>

#include "api.h"
#include "backend.h"
#include "coins.h"
#include "prehash.h"
#include "secret_range.h"

int sign_create(uint8_t *signature, const sign_message *message, const uint8_t *coins,
                const uint8_t *sk) {
    struct { /* hashed as one string */
        uint8_t key[SEED_BYTES], coins[SEED_BYTES], mu[DIGEST_BYTES];
    } input;
    uint8_t *const mask_seed = (uint8_t *)&input; /* it takes the place of the key and the coins */

    if (message_is_malformed(message)) {
        return -1;
    }
    if (coins != NULL) {
        memcpy(input.coins, coins, SEED_BYTES);
    } else if (draw_coins(input.coins, SEED_BYTES) != 0) {
        return -1;
    }
    if (secrets_out_of_range(sk)) {
        return -1;
    }
    memcpy(input.key, sk + SK_KEY, SEED_BYTES);
    message_to_mu(input.mu, sk + SK_PK_HASH, message);
    shake256(mask_seed, DIGEST_BYTES, (const uint8_t *)&input, sizeof input);
    return sign_attempts(signature, input.mu, mask_seed, sk);
}

#if !defined(SUPERCOP) /* which knows only the NIST API */

int crypto_sign_signature_derand(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                                 const uint8_t *ctx, size_t ctxlen, const uint8_t *coins,
                                 const uint8_t *sk) {
    const sign_message message = {m, mlen, ctx, ctxlen, PLAIN_TEXT};
    return sign_detached(sig, siglen, &message, coins, sk);
}

int crypto_sign_signature_mu(uint8_t *sig, size_t *siglen, const uint8_t *mu, const uint8_t *coins,
                             const uint8_t *sk) {
    const sign_message message = {mu, DIGEST_BYTES, NULL, 0, GIVEN_MU};
    return sign_detached(sig, siglen, &message, coins, sk);
}

int crypto_sign_signature_prehash(uint8_t *sig, size_t *siglen, const uint8_t *digest,
                                  size_t digestlen, const char *hash, const uint8_t *ctx,
                                  size_t ctxlen, const uint8_t *coins, const uint8_t *sk) {
    const sign_message message = {digest, digestlen, ctx, ctxlen, prehash_form(hash, digestlen)};
    return sign_detached(sig, siglen, &message, coins, sk);
}

#endif
