/* The buffers and the three steps of one signature. Being static, they cost no stack. */
#ifndef EXCHANGE_H
#define EXCHANGE_H

#include "api.h"
#include "cases.h"
#include "report.h"

#define MESSAGE_ROOM 1024
#define TIMED_MESSAGE_BYTES 59 /* as in pqm4 */
/* Whole twenties, so that the run that warms a host's caches does not displace a case. */
#define CASES                                                                                      \
    (MUPQ_ITERATIONS % 20 == 1 && MUPQ_ITERATIONS > 1 ? MUPQ_ITERATIONS - 1 : MUPQ_ITERATIONS)

static uint8_t pk[CRYPTO_PUBLICKEYBYTES] ALIGNED, sk[CRYPTO_SECRETKEYBYTES] ALIGNED;
static uint8_t message[MESSAGE_ROOM] ALIGNED, sm[CRYPTO_BYTES + MESSAGE_ROOM] ALIGNED;
static size_t sm_length;

/* Expands STEP(name, call) for each step, and reports whether the message came through. Each round
 * signs another message under another key, and opens it in place. */
#define EXCHANGE(STEP)                                                                             \
    do {                                                                                           \
        int failed = 0;                                                                            \
        static unsigned round;                                                                     \
        plan_key_and_message(round++ % CASES, message, TIMED_MESSAGE_BYTES);                       \
        STEP("keypair", failed |= crypto_sign_keypair(pk, sk));                                    \
        plan_coins_of_zeros();                                                                     \
        STEP("sign", failed |= crypto_sign(sm, &sm_length, message, TIMED_MESSAGE_BYTES, sk));     \
        STEP("verify", failed |= crypto_sign_open(sm, &sm_length, sm, sm_length, pk));             \
        report_keys(failed, message, sm, TIMED_MESSAGE_BYTES);                                     \
    } while (0)

#endif
