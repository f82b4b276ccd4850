/* SHA-256 (FIPS 180-4), behind the interface that pqm4 gives it. Contexts are opaque. */
#ifndef SHA2_H
#define SHA2_H

#include <stddef.h>
#include <stdint.h>

#include "symmetric.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    uint32_t state[8];
    uint64_t length; /* bytes hashed so far */
} sha256ctx;

#define sha256 SYMMETRIC_NAMESPACE(sha256)
#define sha256_inc_init SYMMETRIC_NAMESPACE(sha256_inc_init)
#define sha256_inc_blocks SYMMETRIC_NAMESPACE(sha256_inc_blocks)
#define sha256_inc_finalize SYMMETRIC_NAMESPACE(sha256_inc_finalize)
#define sha256_inc_ctx_clone SYMMETRIC_NAMESPACE(sha256_inc_ctx_clone)
#define sha256_inc_ctx_release SYMMETRIC_NAMESPACE(sha256_inc_ctx_release)

void sha256(uint8_t *out, const uint8_t *in, size_t inlen);
void sha256_inc_init(sha256ctx *ctx);

/* Takes whole blocks of 64 bytes. */
void sha256_inc_blocks(sha256ctx *ctx, const uint8_t *in, size_t nblocks);

/* Takes the rest of the input, of any length, and releases the context. */
void sha256_inc_finalize(uint8_t *out, sha256ctx *ctx, const uint8_t *in, size_t inlen);
void sha256_inc_ctx_clone(sha256ctx *dest, const sha256ctx *src);
void sha256_inc_ctx_release(sha256ctx *ctx);

#ifdef __cplusplus
}
#endif

#endif
