/* SHA-3 and SHAKE (FIPS 202), behind the interface that pqm4 gives them. Contexts are opaque. */
#ifndef FIPS202_H
#define FIPS202_H

#include <stddef.h>
#include <stdint.h>

#include "symmetric.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SHAKE128_RATE 168
#define SHAKE256_RATE 136
#define SHA3_256_RATE 136
#define SHA3_384_RATE 104
#define SHA3_512_RATE 72

/* A sponge that is squeezed in whole blocks. */
typedef struct {
    uint64_t state[25];
} keccak_block_sponge;

/* A sponge that takes and gives any number of bytes. */
typedef struct {
    uint64_t state[25];
    unsigned int position; /* bytes of the current block already absorbed or squeezed */
} keccak_sponge;

typedef keccak_block_sponge shake128ctx, shake256ctx;
typedef keccak_sponge shake128incctx, shake256incctx;
typedef keccak_sponge sha3_256incctx, sha3_384incctx, sha3_512incctx;

#define shake128 SYMMETRIC_NAMESPACE(shake128)
#define shake128_absorb SYMMETRIC_NAMESPACE(shake128_absorb)
#define shake128_squeezeblocks SYMMETRIC_NAMESPACE(shake128_squeezeblocks)
#define shake128_ctx_clone SYMMETRIC_NAMESPACE(shake128_ctx_clone)
#define shake128_ctx_release SYMMETRIC_NAMESPACE(shake128_ctx_release)
#define shake128_inc_init SYMMETRIC_NAMESPACE(shake128_inc_init)
#define shake128_inc_absorb SYMMETRIC_NAMESPACE(shake128_inc_absorb)
#define shake128_inc_finalize SYMMETRIC_NAMESPACE(shake128_inc_finalize)
#define shake128_inc_squeeze SYMMETRIC_NAMESPACE(shake128_inc_squeeze)
#define shake128_inc_ctx_clone SYMMETRIC_NAMESPACE(shake128_inc_ctx_clone)
#define shake128_inc_ctx_release SYMMETRIC_NAMESPACE(shake128_inc_ctx_release)
void shake128(uint8_t *out, size_t outlen, const uint8_t *in, size_t inlen);
void shake128_absorb(shake128ctx *ctx, const uint8_t *in, size_t inlen);
void shake128_squeezeblocks(uint8_t *out, size_t nblocks, shake128ctx *ctx);
void shake128_ctx_clone(shake128ctx *dest, const shake128ctx *src);
void shake128_ctx_release(shake128ctx *ctx);
void shake128_inc_init(shake128incctx *ctx);
void shake128_inc_absorb(shake128incctx *ctx, const uint8_t *in, size_t inlen);
void shake128_inc_finalize(shake128incctx *ctx);
void shake128_inc_squeeze(uint8_t *out, size_t outlen, shake128incctx *ctx);
void shake128_inc_ctx_clone(shake128incctx *dest, const shake128incctx *src);
void shake128_inc_ctx_release(shake128incctx *ctx);

#define shake256 SYMMETRIC_NAMESPACE(shake256)
#define shake256_absorb SYMMETRIC_NAMESPACE(shake256_absorb)
#define shake256_squeezeblocks SYMMETRIC_NAMESPACE(shake256_squeezeblocks)
#define shake256_ctx_clone SYMMETRIC_NAMESPACE(shake256_ctx_clone)
#define shake256_ctx_release SYMMETRIC_NAMESPACE(shake256_ctx_release)
#define shake256_inc_init SYMMETRIC_NAMESPACE(shake256_inc_init)
#define shake256_inc_absorb SYMMETRIC_NAMESPACE(shake256_inc_absorb)
#define shake256_inc_finalize SYMMETRIC_NAMESPACE(shake256_inc_finalize)
#define shake256_inc_squeeze SYMMETRIC_NAMESPACE(shake256_inc_squeeze)
#define shake256_inc_ctx_clone SYMMETRIC_NAMESPACE(shake256_inc_ctx_clone)
#define shake256_inc_ctx_release SYMMETRIC_NAMESPACE(shake256_inc_ctx_release)
void shake256(uint8_t *out, size_t outlen, const uint8_t *in, size_t inlen);
void shake256_absorb(shake256ctx *ctx, const uint8_t *in, size_t inlen);
void shake256_squeezeblocks(uint8_t *out, size_t nblocks, shake256ctx *ctx);
void shake256_ctx_clone(shake256ctx *dest, const shake256ctx *src);
void shake256_ctx_release(shake256ctx *ctx);
void shake256_inc_init(shake256incctx *ctx);
void shake256_inc_absorb(shake256incctx *ctx, const uint8_t *in, size_t inlen);
void shake256_inc_finalize(shake256incctx *ctx);
void shake256_inc_squeeze(uint8_t *out, size_t outlen, shake256incctx *ctx);
void shake256_inc_ctx_clone(shake256incctx *dest, const shake256incctx *src);
void shake256_inc_ctx_release(shake256incctx *ctx);

#define sha3_256 SYMMETRIC_NAMESPACE(sha3_256)
#define sha3_256_inc_init SYMMETRIC_NAMESPACE(sha3_256_inc_init)
#define sha3_256_inc_absorb SYMMETRIC_NAMESPACE(sha3_256_inc_absorb)
#define sha3_256_inc_finalize SYMMETRIC_NAMESPACE(sha3_256_inc_finalize)
#define sha3_256_inc_ctx_clone SYMMETRIC_NAMESPACE(sha3_256_inc_ctx_clone)
#define sha3_256_inc_ctx_release SYMMETRIC_NAMESPACE(sha3_256_inc_ctx_release)
void sha3_256(uint8_t *out, const uint8_t *in, size_t inlen);
void sha3_256_inc_init(sha3_256incctx *ctx);
void sha3_256_inc_absorb(sha3_256incctx *ctx, const uint8_t *in, size_t inlen);
void sha3_256_inc_finalize(uint8_t *out, sha3_256incctx *ctx);
void sha3_256_inc_ctx_clone(sha3_256incctx *dest, const sha3_256incctx *src);
void sha3_256_inc_ctx_release(sha3_256incctx *ctx);

#define sha3_384 SYMMETRIC_NAMESPACE(sha3_384)
#define sha3_384_inc_init SYMMETRIC_NAMESPACE(sha3_384_inc_init)
#define sha3_384_inc_absorb SYMMETRIC_NAMESPACE(sha3_384_inc_absorb)
#define sha3_384_inc_finalize SYMMETRIC_NAMESPACE(sha3_384_inc_finalize)
#define sha3_384_inc_ctx_clone SYMMETRIC_NAMESPACE(sha3_384_inc_ctx_clone)
#define sha3_384_inc_ctx_release SYMMETRIC_NAMESPACE(sha3_384_inc_ctx_release)
void sha3_384(uint8_t *out, const uint8_t *in, size_t inlen);
void sha3_384_inc_init(sha3_384incctx *ctx);
void sha3_384_inc_absorb(sha3_384incctx *ctx, const uint8_t *in, size_t inlen);
void sha3_384_inc_finalize(uint8_t *out, sha3_384incctx *ctx);
void sha3_384_inc_ctx_clone(sha3_384incctx *dest, const sha3_384incctx *src);
void sha3_384_inc_ctx_release(sha3_384incctx *ctx);

#define sha3_512 SYMMETRIC_NAMESPACE(sha3_512)
#define sha3_512_inc_init SYMMETRIC_NAMESPACE(sha3_512_inc_init)
#define sha3_512_inc_absorb SYMMETRIC_NAMESPACE(sha3_512_inc_absorb)
#define sha3_512_inc_finalize SYMMETRIC_NAMESPACE(sha3_512_inc_finalize)
#define sha3_512_inc_ctx_clone SYMMETRIC_NAMESPACE(sha3_512_inc_ctx_clone)
#define sha3_512_inc_ctx_release SYMMETRIC_NAMESPACE(sha3_512_inc_ctx_release)
void sha3_512(uint8_t *out, const uint8_t *in, size_t inlen);
void sha3_512_inc_init(sha3_512incctx *ctx);
void sha3_512_inc_absorb(sha3_512incctx *ctx, const uint8_t *in, size_t inlen);
void sha3_512_inc_finalize(uint8_t *out, sha3_512incctx *ctx);
void sha3_512_inc_ctx_clone(sha3_512incctx *dest, const sha3_512incctx *src);
void sha3_512_inc_ctx_release(sha3_512incctx *ctx);

#ifdef __cplusplus
}
#endif

#endif
