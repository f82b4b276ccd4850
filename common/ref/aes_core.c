/* Bitsliced AES-256, with no table. aes_slice.h names the type `slice`: a
 * 32-bit word, or a vector of them. Each word serves two blocks. Slice b of a state holds bit b of
 * every byte: the byte in row r and column c of block k is at bit 8 r + 2 c + k.
 *
 * The rounds are fixsliced (Adomnicai and Peyrin): ShiftRows is left out, so after i rounds row r
 * lags by i r columns. MixColumns and the round keys allow for that. */
#include "aes_core.h"

#include <string.h>

#include "aes_slice.h"
#include "symmetric_words.h"

#if !defined(AES_INDEXES_SRAM) && !defined(AES_INSTRUCTIONS)

#define PLANES 8
#define SLICE_WORDS (sizeof(slice) / 4)
#define BATCH (2 * SLICE_WORDS) /* blocks */
#define AFFINE_CONSTANT 0x63636363U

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
static __attribute__((noinline)) void transpose(slice *words) {
    for (unsigned int i = 0; i < 4; i++) {
        exchange(&words[2 * i], &words[2 * i + 1], 0x55555555, 1);
    }
    for (unsigned int i = 0; i < 4; i++) {
        exchange(&words[i + (i & 2)], &words[i + (i & 2) + 2], 0x33333333, 2);
    }
    for (unsigned int i = 0; i < 4; i++) {
        exchange(&words[i], &words[i + 4], 0x0F0F0F0F, 4);
    }
}

/* The S-box inverts in a tower of fields, as Canright does. Each level is a pair from the one
 * below, in a normal basis, where (a, b)(c, d) = (a c + e, b d + e) with e = constant (a + b)(c +
 * d). */
typedef struct {
    slice low, high;
} gf4;

typedef struct {
    gf4 low, high;
} gf16;

SYMMETRIC_INLINE gf4 add4(gf4 a, gf4 b) {
    return (gf4){a.low ^ b.low, a.high ^ b.high};
}

/* It is also the inverse. */
SYMMETRIC_INLINE gf4 square4(gf4 a) {
    return (gf4){a.high, a.low};
}

/* By the constant of the level above. */
SYMMETRIC_INLINE gf4 scale4(gf4 a) {
    return (gf4){a.low ^ a.high, a.low};
}

SYMMETRIC_INLINE gf4 multiply4(gf4 a, gf4 b) {
    slice e = (a.low ^ a.high) & (b.low ^ b.high);
    return (gf4){(a.low & b.low) ^ e, (a.high & b.high) ^ e};
}

SYMMETRIC_INLINE gf16 multiply16(gf16 a, gf16 b) {
    gf4 e = scale4(multiply4(add4(a.low, a.high), add4(b.low, b.high)));
    return (gf16){add4(multiply4(a.low, b.low), e), add4(multiply4(a.high, b.high), e)};
}

/* The conjugate (b, a), over the norm a b + constant (a + b)^2. */
SYMMETRIC_INLINE gf16 invert16(gf16 a) {
    gf4 norm = add4(multiply4(a.low, a.high), scale4(square4(add4(a.low, a.high))));
    return (gf16){multiply4(a.high, square4(norm)), multiply4(a.low, square4(norm))};
}

/* The top level's constant is 0x4, and AES's x is 0xa6 in the tower. These two maps change to that
 * basis and back. Each sum is named for its terms: x41 is x[6] ^ x[0]. They come from a search by
 * Boyar and Peralta's heuristic. */
SYMMETRIC_INLINE void into_tower(slice *out, const slice *x) {
    const slice x61 = x[6] ^ x[0] ^ x[5], x63 = x61 ^ x[1], x67 = x63 ^ x[2], x71 = x61 ^ x[4];

    out[0] = x[0];
    out[1] = x71 ^ x[7] ^ x63 ^ x[0] ^ x[3];
    out[2] = x67 ^ x[5] ^ x[3];
    out[3] = x61;
    out[4] = x71;
    out[5] = x67 ^ x[7];
    out[6] = x61 ^ x[7];
    out[7] = x63;
}

/* This one holds the affine map too. The round keys hold its AFFINE_CONSTANT. */
SYMMETRIC_INLINE void out_of_tower(slice *out, const slice *x) {
    const slice x82 = x[7] ^ x[1], x14 = x[4] ^ x[2], x50 = x[6] ^ x[4];
    const slice xa2 = x82 ^ x[5], x58 = x50 ^ x[3];

    out[0] = x58;
    out[1] = x58 ^ x[7] ^ x[4];
    out[2] = x14 ^ x82 ^ x[0];
    out[3] = x50 ^ xa2;
    out[4] = xa2;
    out[5] = x14;
    out[6] = x[5] ^ x[1];
    out[7] = x82;
}

SYMMETRIC_INLINE void sub_bytes(slice *state) {
    slice t[PLANES];

    into_tower(t, state);
    const gf16 low = {{t[0], t[1]}, {t[2], t[3]}}, high = {{t[4], t[5]}, {t[6], t[7]}};
    const gf4 lows = add4(low.low, high.low), highs = add4(low.high, high.high);
    const gf16 scaled_square = {square4(add4(lows, highs)), {highs.low, highs.low ^ highs.high}};
    const gf16 product = multiply16(low, high);
    const gf16 norm = {add4(product.low, scaled_square.low),
                       add4(product.high, scaled_square.high)};
    const gf16 over_norm = invert16(norm);
    const gf16 a = multiply16(high, over_norm), b = multiply16(low, over_norm);

    const slice inverse[PLANES] = {a.low.low, a.low.high, a.high.low, a.high.high,
                                   b.low.low, b.low.high, b.high.low, b.high.high};
    out_of_tower(state, inverse);
}

/* Each byte gets the one that lies `rows` further down its column, in a state with this lag. */
SYMMETRIC_INLINE slice further_down(slice word, unsigned int rows, unsigned int lag) {
    const unsigned int shift = 2 * (rows * lag % 4);
    const uint32_t wrapping = ((1U << shift) - 1) * 0x01010101; /* they come from the row before */
    return rotate(word ^ ((word ^ rotate(word, 24)) & wrapping), 8 * rows + shift);
}

/* Row r becomes 2 (a_r + a_r+1) + a_r+1 + (a_r+2 + a_r+3). */
SYMMETRIC_INLINE void mix_columns(slice *state, unsigned int lag) {
    slice overflow = state[PLANES - 1] ^ further_down(state[PLANES - 1], 1, lag);
    slice below = {0};
    for (unsigned int bit = 0; bit < PLANES; bit++) {
        slice next = further_down(state[bit], 1, lag);
        slice pair = state[bit] ^ next;
        state[bit] = below ^ (overflow & -(0x1BU >> bit & 1)) ^ next ^ further_down(pair, 2, lag);
        below = pair;
    }
}

SYMMETRIC_INLINE void add_round_key(slice *state, const aes256ctx *ctx, size_t round) {
    for (size_t bit = 0; bit < PLANES; bit++) {
        state[bit] ^= ctx->round_keys[PLANES * round + bit];
    }
}

/* Each plane has the four bytes' bits at the bottom of its bytes. The other bits do not matter. */
static uint32_t sub_word(uint32_t word) {
    slice state[PLANES];
    uint32_t result = AFFINE_CONSTANT;

    memset(state, 0, sizeof state);
    for (unsigned int bit = 0; bit < PLANES; bit++) {
        state[bit] ^= word >> bit;
    }
    sub_bytes(state);
    for (unsigned int bit = 0; bit < PLANES; bit++) {
        memcpy(&word, &state[bit], sizeof word);
        result ^= (word & 0x01010101) << bit;
    }
    return result;
}

/* From the columns of a round's key, each twice, to the planes that that round adds. */
static void slice_round_key(uint32_t *words, size_t round) {
    slice state[PLANES];

    memset(state, 0, sizeof state);
    for (size_t i = 0; i < PLANES; i += 2) {
        uint32_t column = round > 0 ? AFFINE_CONSTANT : 0;
        for (size_t row = 0; row < 4; row++) {
            column ^= words[(i - 2 * round * row) % PLANES] & UINT32_C(0xFF) << 8 * row;
        }
        state[i] ^= column;
        state[i + 1] = state[i];
    }
    transpose(state);
    for (size_t bit = 0; bit < PLANES; bit++) {
        memcpy(words + bit, &state[bit], sizeof *words);
    }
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
        slice_round_key(words + PLANES * round, round);
    }
}

/* The lag is a constant in each form of MixColumns. The last round has none, and a lag of two. */
static __attribute__((noinline)) void run_rounds(slice *restrict planes, const aes256ctx *ctx) {
    slice state[PLANES];

    for (size_t bit = 0; bit < PLANES; bit++) {
        state[bit] = planes[bit];
    }
    for (size_t round = 1;; round++) {
        add_round_key(state, ctx, round - 1);
        sub_bytes(state);
        if (round % 4 == 0) {
            mix_columns(state, 0);
        } else if (round % 4 == 1) {
            mix_columns(state, 1);
        } else if (round % 4 == 3) {
            mix_columns(state, 3);
        } else if (round < AES256_ROUNDS) {
            mix_columns(state, 2);
        } else {
            break;
        }
    }
    add_round_key(state, ctx, AES256_ROUNDS);
    for (size_t bit = 0; bit < PLANES; bit++) { /* rows 1 and 3 turn by two columns */
        slice difference = (state[bit] >> 4 ^ state[bit]) & 0x0F000F00;
        planes[bit] = state[bit] ^ difference ^ difference << 4;
    }
}

/* Where column i of a batch stands, counted in words. */
static size_t place(size_t i) {
    return (2 * (i % 4) + i / 4 % 2) * SLICE_WORDS + i / 8;
}

/* Encrypts BATCH blocks. */
static void encrypt(uint8_t *out, const uint8_t *in, const aes256ctx *ctx) {
    uint32_t columns[PLANES * SLICE_WORDS];
    slice state[PLANES];

    for (size_t i = 0; i < 4 * BATCH; i++) {
        columns[place(i)] = load_le32(in + 4 * i);
    }
    memcpy(state, columns, sizeof state);
    transpose(state);
    run_rounds(state, ctx);
    transpose(state);
    memcpy(columns, state, sizeof state);
    for (size_t i = 0; i < 4 * BATCH; i++) {
        store_le32(out + 4 * i, columns[place(i)]);
    }
}

void aes_encrypt_blocks(uint8_t *out, const uint8_t *in, size_t count, const aes256ctx *ctx) {
    for (; count >= BATCH; count -= BATCH) {
        encrypt(out, in, ctx);
        in += BATCH * AES_BLOCKBYTES;
        out += BATCH * AES_BLOCKBYTES;
    }
    if (count > 0) {
        uint8_t padded[BATCH * AES_BLOCKBYTES] = {0};
        memcpy(padded, in, count * AES_BLOCKBYTES);
        encrypt(padded, padded, ctx);
        memcpy(out, padded, count * AES_BLOCKBYTES);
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
