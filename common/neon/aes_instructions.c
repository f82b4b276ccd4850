/* AES-256 with Armv8's instructions for it. `aese` adds a round key first, and then substitutes. */
#include "aes_core.h"

#include <string.h>

#include "aes_slice.h"

#if defined(AES_INSTRUCTIONS)

#define PARALLEL_BLOCKS 4 /* enough to hide the latency of a round */

static inline uint8x16_t round_key(const aes256ctx *ctx, size_t round) {
    return vreinterpretq_u8_u32(vld1q_u32(ctx->round_keys + 4 * round));
}

/* With the same word in every column, ShiftRows does nothing. */
static inline uint32_t substitute(uint32_t word) {
    uint8x16_t columns = vaeseq_u8(vreinterpretq_u8_u32(vdupq_n_u32(word)), vdupq_n_u8(0));
    return vgetq_lane_u32(vreinterpretq_u32_u8(columns), 0);
}

void aes_expand_key(aes256ctx *ctx, const uint8_t *key) {
    uint32_t *words = ctx->round_keys;

    memcpy(words, key, AES256_KEYBYTES);
    for (size_t round = 2; round <= AES256_ROUNDS; round++) {
        uint32_t word = substitute(words[4 * round - 1]);
        if (round % 2 == 0) {
            word = (word >> 8 | word << 24) ^ 1U << (round / 2 - 1);
        }
        for (size_t i = 4 * round; i < 4 * round + 4; i++) {
            word ^= words[i - 8];
            words[i] = word;
        }
    }
}

static inline uint8x16_t encrypt(uint8x16_t block, const aes256ctx *ctx) {
#pragma GCC unroll 13
    for (size_t round = 0; round < AES256_ROUNDS - 1; round++) {
        block = vaesmcq_u8(vaeseq_u8(block, round_key(ctx, round)));
    }
    return vaeseq_u8(block, round_key(ctx, AES256_ROUNDS - 1)) ^ round_key(ctx, AES256_ROUNDS);
}

void aes_encrypt_blocks(uint8_t *out, const uint8_t *in, size_t count, const aes256ctx *ctx) {
    for (size_t i = 0; i < count; i++) {
        vst1q_u8(out + AES_BLOCKBYTES * i, encrypt(vld1q_u8(in + AES_BLOCKBYTES * i), ctx));
    }
}

void aes_encrypt_counters(uint8_t *out, const uint8_t *first, size_t count, const aes256ctx *ctx) {
    const uint8x16_t one = vsetq_lane_u8(1, vdupq_n_u8(0), AES_BLOCKBYTES - 1);
    uint8x16_t counter = vld1q_u8(first);

    for (size_t done = 0; done < count; done += PARALLEL_BLOCKS) {
        uint8x16_t blocks[PARALLEL_BLOCKS];
        for (size_t i = 0; i < PARALLEL_BLOCKS; i++, counter += one) {
            blocks[i] = encrypt(counter, ctx);
        }
        for (size_t i = 0; i < PARALLEL_BLOCKS && done + i < count; i++) {
            vst1q_u8(out + AES_BLOCKBYTES * (done + i), blocks[i]);
        }
    }
}

#endif
