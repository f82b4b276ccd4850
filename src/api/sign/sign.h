/* What a signature scheme provides. nist.c puts the NIST API on top, and cleans up after it. */
#ifndef SIGN_H
#define SIGN_H

#include "ct.h"

typedef struct {
    const uint8_t *text;
    size_t length;
    const uint8_t *context;
    size_t context_length;
} sign_message;

/* Each returns 0 on success. */
#define sign_keypair NAMESPACE(sign_keypair)
CT_NOINLINE int sign_keypair(uint8_t *pk, uint8_t *sk);

/* Reads the whole message before it writes the signature. */
#define sign_create NAMESPACE(sign_create)
CT_NOINLINE int sign_create(uint8_t *signature, const sign_message *message, const uint8_t *sk);

#define sign_verify NAMESPACE(sign_verify)
CT_NOINLINE int sign_verify(const uint8_t *signature, const sign_message *message,
                            const uint8_t *pk);

#endif
