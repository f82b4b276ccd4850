/* The buffers and the three steps of one key exchange. Being static, they cost no stack. */
#ifndef EXCHANGE_H
#define EXCHANGE_H

#include "api.h"
#include "report.h"

static uint8_t pk[CRYPTO_PUBLICKEYBYTES] ALIGNED, sk[CRYPTO_SECRETKEYBYTES] ALIGNED;
static uint8_t ct[CRYPTO_CIPHERTEXTBYTES] ALIGNED;
static uint8_t sent[CRYPTO_BYTES] ALIGNED, received[CRYPTO_BYTES] ALIGNED;

/* Expands STEP(name, call) for each step, and reports whether the two sides agree. */
#define EXCHANGE(STEP)                                                                             \
    do {                                                                                           \
        int failed = 0;                                                                            \
        STEP("keypair", failed |= crypto_kem_keypair(pk, sk));                                     \
        STEP("encaps", failed |= crypto_kem_enc(ct, sent, pk));                                    \
        STEP("decaps", failed |= crypto_kem_dec(received, ct, sk));                                \
        report_keys(failed, sent, received, CRYPTO_BYTES);                                         \
    } while (0)

#endif
