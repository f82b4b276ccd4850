/* AES-256 by a table that secrets index. That is safe only where SRAM has no cache. */
#include "aes_core.h"

#include "aes_slice.h"
#include "symmetric_words.h"

#if defined(AES_INDEXES_SRAM)

/* What the blocks of one run share, in the order that the assembly reads. */
typedef struct {
    uint32_t counter, end;    /* the last byte of the first block, and of the one after the run */
    uint32_t key_byte;        /* that round 0 adds to that byte */
    uint32_t first_round;     /* column 0, without that byte's term */
    uint32_t second_round[4]; /* without the terms of column 0 */
} counter_run;

/* With s the image of x in the S-box, entry x has the bytes s, s, 3 s, 2 s. */
#define aes_table SYMMETRIC_NAMESPACE(aes_table)
extern const uint32_t aes_table[256];

#define aes_table_counters SYMMETRIC_NAMESPACE(aes_table_counters)
void aes_table_counters(uint8_t *out, const counter_run *run, const aes256ctx *ctx);

SYMMETRIC_INLINE uint32_t entry(uint32_t column, unsigned int row) {
    return aes_table[column >> 8 * row & 0xFF];
}

SYMMETRIC_INLINE uint32_t sub_word(uint32_t word) {
    return (entry(word, 0) & 0xFF) | (entry(word, 1) & 0xFF) << 8 | (entry(word, 2) & 0xFF) << 16 |
           entry(word, 3) << 24;
}

/* What one row of a column gives to its column of the next state. */
SYMMETRIC_INLINE uint32_t term(uint32_t column, unsigned int row) {
    return row == 3 ? entry(column, row) : rotate_right32(entry(column, row), 24 - 8 * row);
}

__attribute__((noinline)) void aes_expand_key(aes256ctx *ctx, const uint8_t *key) {
    uint32_t *words = ctx->round_keys;
    for (size_t i = 0; i < 8; i++) {
        words[i] = load_le32(key + 4 * i);
    }
    for (unsigned int round = 2; round <= AES256_ROUNDS; round++, words += 4) {
        uint32_t word = sub_word(words[7]);
        if (round % 2 == 0) {
            word = rotate_right32(word, 8) ^ 1U << (round / 2 - 1);
        }
        for (size_t i = 0; i < 4; i++) {
            words[8 + i] = word ^= words[i];
        }
    }
}

__attribute__((noinline)) void aes_encrypt_counters(uint8_t *out, const uint8_t *first,
                                                    size_t count, const aes256ctx *ctx) {
    const uint32_t *key = ctx->round_keys;
    uint32_t a0 = key[0] ^ load_le32(first), a1 = key[1] ^ load_le32(first + 4);
    uint32_t a2 = key[2] ^ load_le32(first + 8), a3 = key[3] ^ load_le32(first + 12);
    uint32_t b1 = key[5] ^ term(a1, 0) ^ term(a2, 1) ^ term(a3, 2) ^ term(a0, 3);
    uint32_t b2 = key[6] ^ term(a2, 0) ^ term(a3, 1) ^ term(a0, 2) ^ term(a1, 3);
    uint32_t b3 = key[7] ^ term(a3, 0) ^ term(a0, 1) ^ term(a1, 2) ^ term(a2, 3);
    const counter_run run = {
        .counter = first[AES_BLOCKBYTES - 1],
        .end = first[AES_BLOCKBYTES - 1] + (uint32_t)count,
        .key_byte = key[3] >> 24,
        .first_round = key[4] ^ term(a0, 0) ^ term(a1, 1) ^ term(a2, 2),
        .second_round = {key[8] ^ term(b1, 1) ^ term(b2, 2) ^ term(b3, 3),
                         key[9] ^ term(b1, 0) ^ term(b2, 1) ^ term(b3, 2),
                         key[10] ^ term(b2, 0) ^ term(b3, 1) ^ term(b1, 3),
                         key[11] ^ term(b3, 0) ^ term(b1, 2) ^ term(b2, 3)},
    };
    aes_table_counters(out, &run, ctx);
}

/* Each block is a run of one. */
void aes_encrypt_blocks(uint8_t *out, const uint8_t *in, size_t count, const aes256ctx *ctx) {
    for (size_t i = 0; i < count; i++) {
        aes_encrypt_counters(out + AES_BLOCKBYTES * i, in + AES_BLOCKBYTES * i, 1, ctx);
    }
}

#endif
