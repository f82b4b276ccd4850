/* The modes of AES-256, on whichever core is linked. */
#include "aes.h"

#include <string.h>

#include "aes_core.h"
#include "symmetric_words.h"

#define RUN_BLOCKS 256 /* counter blocks that differ in their last byte alone */

static void key_stream(uint8_t *out, size_t length, const uint8_t *iv, const aes256ctx *ctx) {
    uint8_t block[AES_BLOCKBYTES];
    size_t whole = length / AES_BLOCKBYTES;
    size_t rest = length % AES_BLOCKBYTES;

    memcpy(block, iv, AESCTR_NONCEBYTES);
    for (size_t done = 0; done < whole; done += RUN_BLOCKS) {
        store_be32(block + AESCTR_NONCEBYTES, (uint32_t)done);
        aes_encrypt_counters(out + done * AES_BLOCKBYTES, block,
                             whole - done < RUN_BLOCKS ? whole - done : RUN_BLOCKS, ctx);
    }
    if (rest > 0) {
        store_be32(block + AESCTR_NONCEBYTES, (uint32_t)whole);
        aes_encrypt_blocks(block, block, 1, ctx);
        memcpy(out + length - rest, block, rest);
    }
}

void aes256_ecb_keyexp(aes256ctx *ctx, const unsigned char *key) {
    PROFILED(aes_expand_key(ctx, key));
}

void aes256_ctr_keyexp(aes256ctx *ctx, const unsigned char *key) {
    PROFILED(aes_expand_key(ctx, key));
}

void aes256_ecb(unsigned char *out, const unsigned char *in, size_t nblocks, const aes256ctx *ctx) {
    PROFILED(aes_encrypt_blocks(out, in, nblocks, ctx));
}

void aes256_ctr(unsigned char *out, size_t outlen, const unsigned char *iv, const aes256ctx *ctx) {
    PROFILED(key_stream(out, outlen, iv, ctx));
}

void aes256_ctx_release(aes256ctx *ctx) {
    (void)ctx;
}
