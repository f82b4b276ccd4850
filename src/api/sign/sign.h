/* What a signature scheme provides. The nist_*.c files put the NIST API on top, and clean up after
 * it. They are three, so that a program that only verifies links no other. */
#ifndef SIGN_H
#define SIGN_H

#include "ct.h"

#if defined(SUPERCOP) /* it has three functions, and wider lengths */
typedef unsigned long long length_type;
#define OUTSIDE_SUPERCOP static
#else
typedef size_t length_type;
#define OUTSIDE_SUPERCOP
#endif

#define PLAIN_TEXT 0 /* a form of message. A scheme may have others */

typedef struct {
    const uint8_t *text;
    size_t length;
    const uint8_t *context;
    size_t context_length;
    int form;
} sign_message;

/* Each returns 0 on success. */
#define sign_keypair NAMESPACE(sign_keypair)
CT_NOINLINE int sign_keypair(uint8_t *pk, uint8_t *sk);

/* Draws its coins if they are NULL. Reads them and the message first, and may then use the
 * signature as scratch, so that must not overlap sk. */
#define sign_create NAMESPACE(sign_create)
CT_NOINLINE int sign_create(uint8_t *signature, const sign_message *message, const uint8_t *coins,
                            const uint8_t *sk);

#define sign_verify NAMESPACE(sign_verify)
CT_NOINLINE int sign_verify(const uint8_t *signature, const sign_message *message,
                            const uint8_t *pk);

/* The API's own forms of those two, which check lengths, allow any overlap, and wipe. */
#define sign_detached NAMESPACE(sign_detached)
int sign_detached(uint8_t *sig, size_t *siglen, const sign_message *message, const uint8_t *coins,
                  const uint8_t *sk);

#define verify_detached NAMESPACE(verify_detached)
int verify_detached(const uint8_t *sig, size_t siglen, const sign_message *message,
                    const uint8_t *pk);

#endif
