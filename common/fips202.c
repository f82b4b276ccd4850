/* The sponge of FIPS 202, on whichever Keccak-f[1600] is linked. */
#include "fips202.h"

#include <string.h>

#include "keccakf1600.h"

#if defined(ANYRING_KECCAK_HOOK)
#include "keccak_hook.h"
#undef KeccakF1600_StatePermute
#undef KeccakF1600_StateXORBytes
#undef KeccakF1600_StateExtractBytes
#define KeccakF1600_StatePermute anyring_KeccakF1600_StatePermute
#define KeccakF1600_StateXORBytes anyring_KeccakF1600_StateXORBytes
#define KeccakF1600_StateExtractBytes anyring_KeccakF1600_StateExtractBytes
#endif

static void clear(uint64_t *state) {
    memset(state, 0, KECCAK_LANES * sizeof *state);
}

/* Absorbs from `position` of the block on. Returns the new position, which is below the rate. */
static unsigned int absorb(uint64_t *state, unsigned int rate, unsigned int position,
                           const uint8_t *in, size_t length) {
    while (length >= rate - position) {
        unsigned int taken = rate - position;
        KeccakF1600_StateXORBytes(state, in, position, taken);
        KeccakF1600_StatePermute(state);
        in += taken;
        length -= taken;
        position = 0;
    }
    KeccakF1600_StateXORBytes(state, in, position, (unsigned int)length);
    return position + (unsigned int)length;
}

/* Ends the input. Returns the position of a block with nothing left to squeeze. */
static unsigned int pad(uint64_t *state, unsigned int rate, unsigned int position, uint8_t suffix) {
    static const uint8_t last = 0x80;
    KeccakF1600_StateXORBytes(state, &suffix, position, 1);
    KeccakF1600_StateXORBytes(state, &last, rate - 1, 1);
    return rate;
}

/* Squeezes from `position` of the block on. Returns the new position, which is at most the rate. */
static unsigned int squeeze(uint64_t *state, unsigned int rate, unsigned int position, uint8_t *out,
                            size_t length) {
    while (length > 0) {
        if (position == rate) {
            KeccakF1600_StatePermute(state);
            position = 0;
        }
        unsigned int given = length < rate - position ? (unsigned int)length : rate - position;
        KeccakF1600_StateExtractBytes(state, out, position, given);
        out += given;
        length -= given;
        position += given;
    }
    return position;
}

static void absorb_once(uint64_t *state, unsigned int rate, uint8_t suffix, const uint8_t *in,
                        size_t length) {
    clear(state);
    pad(state, rate, absorb(state, rate, 0, in, length), suffix);
}

/* Inlined by link-time optimisation, its state would deepen the stack beyond what is wiped. */
#ifdef __GNUC__
__attribute__((noinline))
#endif
static void hash(uint8_t *out, size_t outlen, const uint8_t *in, size_t inlen, unsigned int rate,
                 uint8_t suffix) {
    uint64_t state[KECCAK_LANES];
    absorb_once(state, rate, suffix, in, inlen);
    squeeze(state, rate, rate, out, outlen);
}

#define DEFINE_INCREMENTAL(name, rate)                                                             \
    void name##_inc_init(keccak_sponge *ctx) {                                                     \
        PROFILED(clear(ctx->state); ctx->position = 0);                                            \
    }                                                                                              \
    void name##_inc_absorb(keccak_sponge *ctx, const uint8_t *in, size_t inlen) {                  \
        PROFILED(ctx->position = absorb(ctx->state, rate, ctx->position, in, inlen));              \
    }                                                                                              \
    void name##_inc_ctx_clone(keccak_sponge *dest, const keccak_sponge *src) {                     \
        *dest = *src;                                                                              \
    }                                                                                              \
    void name##_inc_ctx_release(keccak_sponge *ctx) {                                              \
        (void)ctx;                                                                                 \
    }

#define DEFINE_SHAKE(name, rate)                                                                   \
    void name##_inc_finalize(keccak_sponge *ctx) {                                                 \
        PROFILED(ctx->position = pad(ctx->state, rate, ctx->position, SHAKE_SUFFIX));              \
    }                                                                                              \
    void name##_inc_squeeze(uint8_t *out, size_t outlen, keccak_sponge *ctx) {                     \
        PROFILED(ctx->position = squeeze(ctx->state, rate, ctx->position, out, outlen));           \
    }                                                                                              \
    void name##_absorb(keccak_block_sponge *ctx, const uint8_t *in, size_t inlen) {                \
        PROFILED(absorb_once(ctx->state, rate, SHAKE_SUFFIX, in, inlen));                          \
    }                                                                                              \
    void name##_squeezeblocks(uint8_t *out, size_t nblocks, keccak_block_sponge *ctx) {            \
        PROFILED(squeeze(ctx->state, rate, rate, out, (rate) * nblocks));                          \
    }                                                                                              \
    void name##_ctx_clone(keccak_block_sponge *dest, const keccak_block_sponge *src) {             \
        *dest = *src;                                                                              \
    }                                                                                              \
    void name##_ctx_release(keccak_block_sponge *ctx) {                                            \
        (void)ctx;                                                                                 \
    }

#define DEFINE_SHA3(name, rate)                                                                    \
    void name##_inc_finalize(uint8_t *out, keccak_sponge *ctx) {                                   \
        PROFILED(pad(ctx->state, rate, ctx->position, SHA3_SUFFIX);                                \
                 squeeze(ctx->state, rate, rate, out, DIGEST_BYTES(rate)));                        \
    }

/* The capacity is twice the digest. */
#define DIGEST_BYTES(rate) ((8 * KECCAK_LANES - (rate)) / 2)

DEFINE_INCREMENTAL(shake128, SHAKE128_RATE)
DEFINE_SHAKE(shake128, SHAKE128_RATE)
DEFINE_INCREMENTAL(shake256, SHAKE256_RATE)
DEFINE_SHAKE(shake256, SHAKE256_RATE)
DEFINE_INCREMENTAL(sha3_256, SHA3_256_RATE)
DEFINE_SHA3(sha3_256, SHA3_256_RATE)
DEFINE_INCREMENTAL(sha3_384, SHA3_384_RATE)
DEFINE_SHA3(sha3_384, SHA3_384_RATE)
DEFINE_INCREMENTAL(sha3_512, SHA3_512_RATE)
DEFINE_SHA3(sha3_512, SHA3_512_RATE)

void shake128(uint8_t *out, size_t outlen, const uint8_t *in, size_t inlen) {
    PROFILED(hash(out, outlen, in, inlen, SHAKE128_RATE, SHAKE_SUFFIX));
}

void shake256(uint8_t *out, size_t outlen, const uint8_t *in, size_t inlen) {
    PROFILED(hash(out, outlen, in, inlen, SHAKE256_RATE, SHAKE_SUFFIX));
}

void sha3_256(uint8_t *out, const uint8_t *in, size_t inlen) {
    PROFILED(hash(out, DIGEST_BYTES(SHA3_256_RATE), in, inlen, SHA3_256_RATE, SHA3_SUFFIX));
}

void sha3_384(uint8_t *out, const uint8_t *in, size_t inlen) {
    PROFILED(hash(out, DIGEST_BYTES(SHA3_384_RATE), in, inlen, SHA3_384_RATE, SHA3_SUFFIX));
}

void sha3_512(uint8_t *out, const uint8_t *in, size_t inlen) {
    PROFILED(hash(out, DIGEST_BYTES(SHA3_512_RATE), in, inlen, SHA3_512_RATE, SHA3_SUFFIX));
}
