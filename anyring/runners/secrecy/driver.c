/* Gives every implementation the same entry points, whatever names and types its api.h has.
 * Where a secret key is an input, it is the first argument. */
#include <stddef.h>
#include <stdint.h>

#include "api.h"

void driver_sizes(uint32_t *sizes) {
    sizes[0] = CRYPTO_PUBLICKEYBYTES;
    sizes[1] = CRYPTO_SECRETKEYBYTES;
    sizes[2] = CRYPTO_BYTES;
#ifdef CRYPTO_CIPHERTEXTBYTES
    sizes[3] = CRYPTO_CIPHERTEXTBYTES;
#endif
}

#ifdef CRYPTO_CIPHERTEXTBYTES

int driver_keypair(uint8_t *pk, uint8_t *sk) {
    return crypto_kem_keypair(pk, sk);
}

int driver_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    return crypto_kem_enc(ct, ss, pk);
}

int driver_dec(const uint8_t *sk, uint8_t *ss, const uint8_t *ct) {
    return crypto_kem_dec(ss, ct, sk);
}

#else

static uint64_t length; /* a size_t to some, and an unsigned long long to others */

int driver_keypair(uint8_t *pk, uint8_t *sk) {
    return crypto_sign_keypair(pk, sk);
}

int driver_sign(const uint8_t *sk, uint8_t *sm, const uint8_t *message, size_t message_bytes) {
    return crypto_sign(sm, (void *)&length, message, message_bytes, sk);
}

/* Opens what driver_sign made last. */
int driver_verify(uint8_t *message, const uint8_t *sm, const uint8_t *pk) {
    return crypto_sign_open(message, (void *)&length, sm, (size_t)length, pk);
}

#endif
