/* What a back end supplies of AES-256. Bytes may have any alignment. */
#ifndef AES_CORE_H
#define AES_CORE_H

#include "aes.h"

#define AES256_ROUNDS 14

#define aes_expand_key SYMMETRIC_NAMESPACE(aes_expand_key)
#define aes_encrypt_blocks SYMMETRIC_NAMESPACE(aes_encrypt_blocks)
#define aes_encrypt_counters SYMMETRIC_NAMESPACE(aes_encrypt_counters)

void aes_expand_key(aes256ctx *ctx, const uint8_t *key);

/* `out` may be `in`. */
void aes_encrypt_blocks(uint8_t *out, const uint8_t *in, size_t count, const aes256ctx *ctx);

/* Encrypts `first` and the blocks that differ from it only by 1, 2, ... more in the last byte.
 * Needs count > 0, and that byte not to wrap. */
void aes_encrypt_counters(uint8_t *out, const uint8_t *first, size_t count, const aes256ctx *ctx);

#endif
