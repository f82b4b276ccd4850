/* The buffers and the three steps of one signature. Being static, they cost no stack. */
#ifndef EXCHANGE_H
#define EXCHANGE_H

#include "api.h"
#include "report.h"

#define MESSAGE_ROOM 1024
#define TIMED_MESSAGE_BYTES 59 /* as in pqm4 */

static uint8_t pk[CRYPTO_PUBLICKEYBYTES] ALIGNED, sk[CRYPTO_SECRETKEYBYTES] ALIGNED;
static uint8_t message[MESSAGE_ROOM] ALIGNED, sm[CRYPTO_BYTES + MESSAGE_ROOM] ALIGNED;
static size_t sm_length;

/* Expands STEP(name, call) for each step, and reports whether the message came through. Each round
 * signs another message, and opens it in place. */
#define EXCHANGE(STEP)                                                                             \
    do {                                                                                           \
        int failed = 0;                                                                            \
        message[0]++;                                                                              \
        STEP("keypair", failed |= crypto_sign_keypair(pk, sk));                                    \
        STEP("sign", failed |= crypto_sign(sm, &sm_length, message, TIMED_MESSAGE_BYTES, sk));     \
        STEP("verify", failed |= crypto_sign_open(sm, &sm_length, sm, sm_length, pk));             \
        report_keys(failed, message, sm, TIMED_MESSAGE_BYTES);                                     \
    } while (0)

#endif
