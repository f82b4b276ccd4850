#include "sample.h"

#include "encoding.h"
#include "stream.h"

#define AT_ONCE 3 /* streams */

/* A seed, then a 16-bit number. */
static void numbered(uint8_t *input, const uint8_t *seed, size_t length, size_t number) {
    memcpy(input, seed, length);
    input[length] = (uint8_t)number;
    input[length + 1] = (uint8_t)(number >> 8);
}

static size_t accept_below_q(poly *out, size_t count, const uint8_t *bytes, size_t length) {
    const uint8_t *end = bytes + length;
    while (bytes < end && count < ML_N) {
        count = accept_quickly(out, count, &bytes, end);
        for (size_t k = 0; k < 16 && bytes < end && count < ML_N; k++, bytes += 3) {
            out->at[count] = bytes[0] | bytes[1] << 8 | (bytes[2] & 0x7F) << 16;
            count += out->at[count] < ML_Q;
        }
    }
    return count;
}

void sample_matrix(poly *entries, size_t first_row, size_t rows, const uint8_t *seed,
                   hash_queue *queue) {
    uint8_t inputs[AT_ONCE][SEED_BYTES + 2], bytes[AT_ONCE][5 * SHAKE128_RATE];

    for (size_t i = 0, row = first_row, column = 0, slot = 0; i < rows * ML_L + AT_ONCE; i++) {
        slot = slot + 1 < AT_ONCE ? slot + 1 : 0;
        if (i >= AT_ONCE) {
            queue_wait(queue, bytes[slot]);
            sample_shake128(&entries[i - AT_ONCE], accept_below_q, bytes[slot], sizeof bytes[slot],
                            inputs[slot], sizeof inputs[slot]);
        }
        if (i < rows * ML_L) {
            numbered(inputs[slot], seed, SEED_BYTES, row << 8 | column);
            ct_declassify(inputs[slot], SEED_BYTES); /* the seed is part of the public key */
            queue_shake128(queue, bytes[slot], sizeof bytes[slot], inputs[slot],
                           sizeof inputs[slot]);
            column = column + 1 < ML_L ? column + 1 : 0;
            row += column == 0;
        }
    }
}

/* The nibble is stored, and kept by counting it. */
static inline size_t offer(poly *out, size_t count, uint32_t nibble) {
    uint32_t accepted = (nibble - (ML_ETA == 2 ? 15 : 9)) >> 31;
    ct_declassify(&accepted, sizeof accepted); /* it tells nothing of an accepted value */
    out->at[count] = (coefficient)nibble;
    return count + accepted;
}

static size_t accept_small(poly *out, size_t count, const uint8_t *bytes, size_t length) {
    size_t i = 0;
    for (; i < length && count + 8 <= ML_N; i += 4) {
        uint32_t word = read_word(bytes + i);
        STRAIGHT for (unsigned k = 0; k < 8; k++) {
            count = offer(out, count, word >> 4 * k & 15);
        }
    }
    for (i *= 2; i < 2 * length && count < ML_N; i++) {
        count = offer(out, count, bytes[i / 2] >> 4 * (i % 2) & 15);
    }
    return count;
}

static void finish_secret(poly *out, const uint8_t *bytes, size_t length, const uint8_t *input) {
    size_t count = accept_small(out, 0, bytes, length);
    if (count < ML_N) {
        uint8_t block[SHAKE256_RATE];
        shake256ctx xof;
        shake256_absorb(&xof, input, DIGEST_BYTES + 2);
        for (size_t done = 0; count < ML_N; done += sizeof block) {
            shake256_squeezeblocks(block, 1, &xof);
            count = done < length ? count : accept_small(out, count, block, sizeof block);
        }
        shake256_ctx_release(&xof);
    }
    EACH_COEFFICIENT(i) { /* 13 / 64 is near enough to 1 / 5 */
        out->at[i] = ML_ETA - (ML_ETA == 2 ? out->at[i] - 5 * (13 * out->at[i] >> 6) : out->at[i]);
    }
}

void sample_secrets(poly *out, const uint8_t *seed) {
    uint8_t inputs[ML_L + ML_K][DIGEST_BYTES + 2], bytes[ML_L + ML_K][2 * SHAKE256_RATE];
    hash_queue queue;

    queue_init(&queue);
    for (size_t i = 0; i < ML_L + ML_K; i++) {
        numbered(inputs[i], seed, DIGEST_BYTES, i);
        queue_shake256(&queue, bytes[i], sizeof bytes[i], inputs[i], sizeof inputs[i]);
    }
    for (size_t i = 0; i < ML_L + ML_K; i++) {
        queue_wait(&queue, bytes[i]);
        finish_secret(&out[i], bytes[i], sizeof bytes[i], inputs[i]);
    }
}

void sample_mask(poly *y, const uint8_t *seed, size_t attempt) {
    uint8_t inputs[ML_L][DIGEST_BYTES + 2], bytes[ML_L][POLY_BYTES(Z_BITS)];
    hash_queue queue;

    queue_init(&queue);
    for (size_t i = 0; i < ML_L; i++) {
        numbered(inputs[i], seed, DIGEST_BYTES, attempt * ML_L + i);
        queue_shake256(&queue, bytes[i], sizeof bytes[i], inputs[i], sizeof inputs[i]);
    }
    for (size_t i = 0; i < ML_L; i++) {
        queue_wait(&queue, bytes[i]);
        unpack_below(&y[i], bytes[i], GAMMA1, Z_BITS);
    }
}

void sample_challenge(poly *c, const uint8_t *seed) {
    uint8_t block[SHAKE256_RATE];
    shake256ctx xof;

    shake256_absorb(&xof, seed, ML_CHALLENGE_BYTES);
    shake256_squeezeblocks(block, 1, &xof);
    uint64_t signs = read_word(block) | (uint64_t)read_word(block + 4) << 32;
    memset(c, 0, sizeof *c);
    for (size_t i = ML_N - ML_TAU, next = sizeof signs; i < ML_N; next++) {
        if (next == sizeof block) {
            shake256_squeezeblocks(block, 1, &xof);
            next = 0;
        }
        if (block[next] <= i) {
            c->at[i++] = c->at[block[next]];
            c->at[block[next]] = 1 - 2 * (coefficient)(signs & 1);
            signs >>= 1;
        }
    }
    shake256_ctx_release(&xof);
}
