/* AES-256 encryption (FIPS 197), behind the interface that pqm4 gives it. Contexts are opaque. */
#ifndef AES_H
#define AES_H

#include <stddef.h>
#include <stdint.h>

#include "symmetric.h"

#ifdef __cplusplus
extern "C" {
#endif

#define AES256_KEYBYTES 32
#define AESCTR_NONCEBYTES 12
#define AES_BLOCKBYTES 16

typedef struct {
    uint32_t round_keys[120]; /* in the back end's own layout */
} aes256ctx;

#define aes256_ecb_keyexp SYMMETRIC_NAMESPACE(aes256_ecb_keyexp)
#define aes256_ctr_keyexp SYMMETRIC_NAMESPACE(aes256_ctr_keyexp)
#define aes256_ecb SYMMETRIC_NAMESPACE(aes256_ecb)
#define aes256_ctr SYMMETRIC_NAMESPACE(aes256_ctr)
#define aes256_ctx_release SYMMETRIC_NAMESPACE(aes256_ctx_release)

void aes256_ecb_keyexp(aes256ctx *ctx, const unsigned char *key);
void aes256_ctr_keyexp(aes256ctx *ctx, const unsigned char *key);
void aes256_ecb(unsigned char *out, const unsigned char *in, size_t nblocks, const aes256ctx *ctx);

/* Writes the bare key stream. A counter block is the 12 bytes of `iv`, then a big-endian count
 * that starts at 0 in every call. */
void aes256_ctr(unsigned char *out, size_t outlen, const unsigned char *iv, const aes256ctx *ctx);
void aes256_ctx_release(aes256ctx *ctx);

#ifdef __cplusplus
}
#endif

#endif
