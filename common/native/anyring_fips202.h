/* Our SHA-3 and SHAKE, under the names by which mlkem-native and mldsa-native call a user's own.
 * This one header serves both libraries, and both their single and their fourfold functions. */
#ifndef ANYRING_FIPS202_H
#define ANYRING_FIPS202_H

#include "fips202.h"

#define SHA3_256_HASHBYTES 32
#define SHA3_512_HASHBYTES 64

/* Each ends by wiping its state, the stack that the hashing used, and the scratch registers. */
void anyring_wiping_shake256(uint8_t *out, size_t outlen, const uint8_t *in, size_t inlen);
void anyring_wiping_sha3_256(uint8_t *out, const uint8_t *in, size_t inlen);
void anyring_wiping_sha3_512(uint8_t *out, const uint8_t *in, size_t inlen);
void anyring_wiping_release(void *context, size_t bytes);

/* The Cortex-M4 gains nothing by hashing side by side, so four sponges just take turns. */
typedef struct {
    keccak_block_sponge ways[4];
} anyring_four_sponges;

#define ANYRING_NO_INIT(context) ((void)(context)) /* absorbing starts from the zero state */
#define ANYRING_RELEASE(context) anyring_wiping_release(context, sizeof *(context))

#define ANYRING_ABSORB_FOUR(absorb, context, in0, in1, in2, in3, inlen)                            \
    do {                                                                                           \
        absorb(&(context)->ways[0], in0, inlen);                                                   \
        absorb(&(context)->ways[1], in1, inlen);                                                   \
        absorb(&(context)->ways[2], in2, inlen);                                                   \
        absorb(&(context)->ways[3], in3, inlen);                                                   \
    } while (0)

#define ANYRING_SQUEEZE_FOUR(squeeze, out0, out1, out2, out3, blocks, context)                     \
    do {                                                                                           \
        squeeze(out0, blocks, &(context)->ways[0]);                                                \
        squeeze(out1, blocks, &(context)->ways[1]);                                                \
        squeeze(out2, blocks, &(context)->ways[2]);                                                \
        squeeze(out3, blocks, &(context)->ways[3]);                                                \
    } while (0)

/* mlkem-native */

#define mlk_sha3_256 anyring_wiping_sha3_256
#define mlk_sha3_512 anyring_wiping_sha3_512
#define mlk_shake256 anyring_wiping_shake256

#define mlk_shake128ctx shake128ctx
#define mlk_shake128_init ANYRING_NO_INIT
#define mlk_shake128_absorb_once shake128_absorb
#define mlk_shake128_squeezeblocks shake128_squeezeblocks
#define mlk_shake128_release ANYRING_RELEASE

#define mlk_shake128x4ctx anyring_four_sponges
#define mlk_shake128x4_init ANYRING_NO_INIT
#define mlk_shake128x4_absorb_once(...) ANYRING_ABSORB_FOUR(shake128_absorb, __VA_ARGS__)
#define mlk_shake128x4_squeezeblocks(...) ANYRING_SQUEEZE_FOUR(shake128_squeezeblocks, __VA_ARGS__)
#define mlk_shake128x4_release ANYRING_RELEASE

#define mlk_shake256x4(out0, out1, out2, out3, outlen, in0, in1, in2, in3, inlen)                  \
    do {                                                                                           \
        anyring_wiping_shake256(out0, outlen, in0, inlen);                                         \
        anyring_wiping_shake256(out1, outlen, in1, inlen);                                         \
        anyring_wiping_shake256(out2, outlen, in2, inlen);                                         \
        anyring_wiping_shake256(out3, outlen, in3, inlen);                                         \
    } while (0)

/* mldsa-native */

#define mld_shake256 anyring_wiping_shake256

#define mld_shake128ctx shake128incctx
#define mld_shake128_init shake128_inc_init
#define mld_shake128_absorb shake128_inc_absorb
#define mld_shake128_finalize shake128_inc_finalize
#define mld_shake128_squeeze shake128_inc_squeeze
#define mld_shake128_release ANYRING_RELEASE

#define mld_shake256ctx shake256incctx
#define mld_shake256_init shake256_inc_init
#define mld_shake256_absorb shake256_inc_absorb
#define mld_shake256_finalize shake256_inc_finalize
#define mld_shake256_squeeze shake256_inc_squeeze
#define mld_shake256_release ANYRING_RELEASE

#define mld_shake128x4ctx anyring_four_sponges
#define mld_shake128x4_init ANYRING_NO_INIT
#define mld_shake128x4_absorb_once(...) ANYRING_ABSORB_FOUR(shake128_absorb, __VA_ARGS__)
#define mld_shake128x4_squeezeblocks(...) ANYRING_SQUEEZE_FOUR(shake128_squeezeblocks, __VA_ARGS__)
#define mld_shake128x4_release ANYRING_RELEASE

#define mld_shake256x4ctx anyring_four_sponges
#define mld_shake256x4_init ANYRING_NO_INIT
#define mld_shake256x4_absorb_once(...) ANYRING_ABSORB_FOUR(shake256_absorb, __VA_ARGS__)
#define mld_shake256x4_squeezeblocks(...) ANYRING_SQUEEZE_FOUR(shake256_squeezeblocks, __VA_ARGS__)
#define mld_shake256x4_release ANYRING_RELEASE

#endif
