#include "message.h"

#include <string.h>

int message_is_malformed(const sign_message *message) {
    return message->context_length > UINT8_MAX || message->form == UNKNOWN_HASH;
}

void mu_begin(shake256incctx *xof, const uint8_t *pk_hash, const sign_message *message) {
    const uint8_t frame[2] = {message->form != PLAIN_TEXT, (uint8_t)message->context_length};
    /* 2.16.840.1.101.3.4.2.form in DER: NIST's arc of hash functions */
    const uint8_t oid[] = {
        0x06, 0x09, 0x60, 0x86, 0x48, 0x01, 0x65, 0x03, 0x04, 0x02, (uint8_t)message->form};

    shake256_inc_init(xof);
    shake256_inc_absorb(xof, pk_hash, DIGEST_BYTES);
    shake256_inc_absorb(xof, frame, sizeof frame);
    if (message->context_length > 0) {
        shake256_inc_absorb(xof, message->context, message->context_length);
    }
    if (message->form != PLAIN_TEXT) {
        shake256_inc_absorb(xof, oid, sizeof oid);
    }
}

void hash_end(uint8_t *out, size_t length, shake256incctx *xof) {
    shake256_inc_finalize(xof);
    shake256_inc_squeeze(out, length, xof);
    shake256_inc_ctx_release(xof);
}

void hash_public_key(uint8_t *pk_hash, const uint8_t *pk) {
    shake256incctx xof;

    shake256_inc_init(&xof);
    shake256_inc_absorb(&xof, pk, PK_BYTES);
    hash_end(pk_hash, DIGEST_BYTES, &xof);
}

void message_to_mu(uint8_t *mu, const uint8_t *pk_hash, const sign_message *message) {
    shake256incctx xof;

    if (message->form == GIVEN_MU) {
        memcpy(mu, message->text, DIGEST_BYTES);
        return;
    }
    mu_begin(&xof, pk_hash, message);
    if (message->length > 0) {
        shake256_inc_absorb(&xof, message->text, message->length);
    }
    hash_end(mu, DIGEST_BYTES, &xof);
}
