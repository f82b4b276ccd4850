/* Bitsliced AES-256, with no table. aes_slice.h names the type `slice`: a
 * 32-bit word, or a vector of them. Each word serves two blocks. Slice b of a state holds bit b of
 * every byte: the byte in row r and column c of block k is at bit 8 r + 2 c + k. */
#include "aes_core.h"

#include <string.h>

#include "aes_slice.h"
#include "symmetric_words.h"

#if !defined(AES_INDEXES_SRAM) && !defined(AES_INSTRUCTIONS)

#define PLANES 8
#define SLICE_WORDS (sizeof(slice) / 4)
#define BATCH (2 * SLICE_WORDS) /* blocks */

static inline slice rotate(slice word, unsigned int amount) {
    return word >> amount | word << (32 - amount);
}

/* Exchanges the bits of `low` at mask << shift with those of `high` at mask. */
static inline void exchange(slice *low, slice *high, uint32_t mask, unsigned int shift) {
    slice difference = (*low >> shift ^ *high) & mask;
    *high ^= difference;
    *low ^= difference << shift;
}

/* Between columns (word 2 c + k is column c of block k) and bit planes, in either direction. */
static void transpose(slice *words) {
    static const uint32_t masks[3] = {0x55555555, 0x33333333, 0x0F0F0F0F};
    for (unsigned int level = 0; level < 3; level++) {
        unsigned int step = 1U << level;
        for (unsigned int i = 0; i < PLANES; i = (i + step + 1) & ~step) {
            exchange(&words[i], &words[i + step], masks[level], step);
        }
    }
}

/* An element of GF(16) = GF(2)[z] / (z^4 + z + 1), for each of the 32 bytes. */
typedef struct {
    slice z0, z1, z2, z3;
} nibble;

static inline nibble add(nibble a, nibble b) {
    return (nibble){a.z0 ^ b.z0, a.z1 ^ b.z1, a.z2 ^ b.z2, a.z3 ^ b.z3};
}

static inline nibble times_z(nibble a) {
    return (nibble){a.z3, a.z0 ^ a.z3, a.z1, a.z2};
}

static inline nibble times_bit(nibble a, slice bit) {
    return (nibble){a.z0 & bit, a.z1 & bit, a.z2 & bit, a.z3 & bit};
}

static inline nibble square(nibble a) {
    return (nibble){a.z0 ^ a.z2, a.z2, a.z1 ^ a.z3, a.z3};
}

static inline nibble multiply(nibble a, nibble b) {
    nibble sum = times_bit(a, b.z3);
    sum = add(times_z(sum), times_bit(a, b.z2));
    sum = add(times_z(sum), times_bit(a, b.z1));
    return add(times_z(sum), times_bit(a, b.z0));
}

/* The sum of the words of `in` that the bits of the constant `row` choose. */
#define TERM(in, row, bit) ((in)[bit] & -((row) >> (bit) & 1U))
#define DOT(in, row)                                                                               \
    (TERM(in, row, 0) ^ TERM(in, row, 1) ^ TERM(in, row, 2) ^ TERM(in, row, 3) ^                   \
     TERM(in, row, 4) ^ TERM(in, row, 5) ^ TERM(in, row, 6) ^ TERM(in, row, 7))
#define MATRIX(in, a, b, c, d, e, f, g, h)                                                         \
    {DOT(in, a), DOT(in, b), DOT(in, c), DOT(in, d), DOT(in, e), DOT(in, f), DOT(in, g), DOT(in, h)}

/* Inverts in GF(16)[y] / (y^2 + y + z^3), which is AES's field with z = 0x5c and y = 0xa2.
 * The first matrix changes the basis. The second changes it back, and holds the affine map. */
static void sub_bytes(slice *state) {
    const slice tower[PLANES] = MATRIX(state, 0xA1, 0x04, 0xFC, 0x18, 0x70, 0xD2, 0xAC, 0xA0);
    nibble low = {tower[0], tower[1], tower[2], tower[3]};
    nibble high = {tower[4], tower[5], tower[6], tower[7]};
    nibble conjugate = add(low, high);

    nibble norm = add(multiply(low, conjugate), times_z(times_z(times_z(square(high)))));
    nibble norm2 = square(norm);
    nibble norm14 = multiply(norm2, square(square(multiply(norm2, norm))));
    low = multiply(conjugate, norm14);
    high = multiply(high, norm14);

    const slice inverse[PLANES] = {low.z0,  low.z1,  low.z2,  low.z3,
                                   high.z0, high.z1, high.z2, high.z3};
    const slice mapped[PLANES] = MATRIX(inverse, 0x45, 0x3F, 0x69, 0x25, 0x3B, 0xEE, 0xD0, 0x06);
    for (unsigned int bit = 0; bit < PLANES; bit++) {
        state[bit] = mapped[bit] ^ -(0x63U >> bit & 1);
    }
}

/* Row r turns by r columns: rows 1 and 3 by one, then rows 2 and 3 by two. */
static void shift_rows(slice *state) {
    for (unsigned int bit = 0; bit < PLANES; bit++) {
        slice word = state[bit];
        word = (word & 0x00FF00FF) | (word >> 2 & 0x3F003F00) | (word << 6 & 0xC000C000);
        slice difference = (word >> 4 ^ word) & 0x0F0F0000;
        state[bit] = word ^ difference ^ difference << 4;
    }
}

/* Row r becomes 2 (a_r + a_r+1) + a_r+1 + (a_r+2 + a_r+3). */
static void mix_columns(slice *state) {
    slice overflow = state[PLANES - 1] ^ rotate(state[PLANES - 1], 8);
    slice below = {0};
    for (unsigned int bit = 0; bit < PLANES; bit++) {
        slice next = rotate(state[bit], 8);
        slice pair = state[bit] ^ next;
        state[bit] = below ^ (overflow & -(0x1BU >> bit & 1)) ^ next ^ rotate(pair, 16);
        below = pair;
    }
}

static void add_round_key(slice *state, const aes256ctx *ctx, size_t round) {
    for (size_t bit = 0; bit < PLANES; bit++) {
        state[bit] ^= ctx->round_keys[PLANES * round + bit];
    }
}

static uint32_t sub_word(uint32_t word) {
    slice state[PLANES];

    memset(state, 0, sizeof state);
    memcpy(state, &word, sizeof word);
    transpose(state);
    sub_bytes(state);
    transpose(state);
    memcpy(&word, state, sizeof word);
    return word;
}

void aes_expand_key(aes256ctx *ctx, const uint8_t *key) {
    uint32_t *words = ctx->round_keys; /* word i of the schedule is at 2 i, and again at 2 i + 1 */
    for (size_t i = 0; i < sizeof ctx->round_keys / sizeof *words / 2; i++) {
        uint32_t word = i < 8 ? load_le32(key + 4 * i) : words[2 * (i - 1)];
        if (i >= 8) {
            if (i % 8 == 0) {
                word = sub_word(rotate_right32(word, 8)) ^ 1U << (i / 8 - 1);
            } else if (i % 8 == 4) {
                word = sub_word(word);
            }
            word ^= words[2 * (i - 8)];
        }
        words[2 * i] = words[2 * i + 1] = word;
    }
    for (size_t round = 0; round <= AES256_ROUNDS; round++) {
        slice state[PLANES];
        memset(state, 0, sizeof state);
        add_round_key(state, ctx, round);
        transpose(state);
        for (size_t bit = 0; bit < PLANES; bit++) {
            memcpy(words + PLANES * round + bit, &state[bit], sizeof *words);
        }
    }
}

/* Where column i of a batch stands, counted in words. */
static size_t place(size_t i) {
    return (2 * (i % 4) + i / 4 % 2) * SLICE_WORDS + i / 8;
}

/* Encrypts up to BATCH blocks. */
static void encrypt(uint8_t *out, const uint8_t *in, size_t count, const aes256ctx *ctx) {
    uint32_t columns[PLANES * SLICE_WORDS] = {0};
    slice state[PLANES];

    for (size_t i = 0; i < 4 * count; i++) {
        columns[place(i)] = load_le32(in + 4 * i);
    }
    memcpy(state, columns, sizeof state);
    transpose(state);
    add_round_key(state, ctx, 0);
    for (size_t round = 1; round <= AES256_ROUNDS; round++) {
        sub_bytes(state);
        shift_rows(state);
        if (round < AES256_ROUNDS) {
            mix_columns(state);
        }
        add_round_key(state, ctx, round);
    }
    transpose(state);
    memcpy(columns, state, sizeof state);
    for (size_t i = 0; i < 4 * count; i++) {
        store_le32(out + 4 * i, columns[place(i)]);
    }
}

void aes_encrypt_blocks(uint8_t *out, const uint8_t *in, size_t count, const aes256ctx *ctx) {
    for (size_t i = 0; i < count; i += BATCH) {
        encrypt(out + AES_BLOCKBYTES * i, in + AES_BLOCKBYTES * i,
                count - i < BATCH ? count - i : BATCH, ctx);
    }
}

void aes_encrypt_counters(uint8_t *out, const uint8_t *first, size_t count, const aes256ctx *ctx) {
    for (size_t i = 0; i < count; i++) {
        memcpy(out + AES_BLOCKBYTES * i, first, AES_BLOCKBYTES);
        out[AES_BLOCKBYTES * (i + 1) - 1] += (uint8_t)i;
    }
    aes_encrypt_blocks(out, out, count, ctx);
}

#endif
