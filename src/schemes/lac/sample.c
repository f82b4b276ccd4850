#include "sample.h"

#include <string.h>

#include "aes.h"
#include "sha2.h"

#define EVERY_BYTE(value) (SIZE_MAX / 0xFF * (value))

static CT_NOINLINE void expand(uint8_t *out, size_t length, const uint8_t *seed) {
    static const uint8_t nonce[AESCTR_NONCEBYTES] = {0};
    aes256ctx aes;

    aes256_ctr_keyexp(&aes, seed);
    aes256_ctr(out, length, nonce, &aes);
    aes256_ctx_release(&aes);
}

void split_seed(uint8_t seeds[SPLIT_SEEDS][SEED_BYTES], const uint8_t *seed) {
    expand((uint8_t *)seeds, SPLIT_SEEDS * SEED_BYTES, seed);
}

/* A byte that is too large is replaced from a chain of hashes, each cut to a message's length. */
void sample_uniform(uint8_t *a, const uint8_t *seed) {
    uint8_t link[SEED_BYTES], spare[SEED_BYTES];
    size_t link_bytes = SEED_BYTES, used = LAC_MESSAGE_BYTES;

    /* The seed is part of the public key, even where it is read from the secret key. */
    memcpy(spare, seed, SEED_BYTES);
    ct_declassify(spare, SEED_BYTES);
    expand(a, LAC_N, spare);

    for (uint8_t *group = a; group < a + LAC_N; group += sizeof(size_t)) {
        size_t bytes;
        memcpy(&bytes, group, sizeof bytes);
        if (!(((bytes & EVERY_BYTE(0x7F)) + EVERY_BYTE(256 - LAC_Q)) & bytes & EVERY_BYTE(0x80))) {
            continue;
        }
        for (size_t i = 0; i < sizeof bytes; i++) {
            while (group[i] >= LAC_Q) {
                if (used == LAC_MESSAGE_BYTES) {
                    memcpy(link, spare, SEED_BYTES);
                    sha256(spare, link, link_bytes);
                    link_bytes = LAC_MESSAGE_BYTES;
                    used = 0;
                }
                group[i] = spare[used++];
            }
        }
    }
}

/* Fills the first WEIGHT of DRAW_SLOTS. Each batch starts with the seed of the next. */
static void sample_draws(uint16_t *draws, const uint8_t *seed) {
    uint8_t *batch = (uint8_t *)(draws + WEIGHT);
    uint8_t next_seed[SEED_BYTES];
    uint32_t done = 0, too_few;

    do {
        expand(batch, (2 * BATCH_DRAWS + AES_BLOCKBYTES - 1) / AES_BLOCKBYTES * AES_BLOCKBYTES,
               seed);
        seed = memcpy(next_seed, batch, SEED_BYTES);
        done = accept_draws(draws, done);
        too_few = ct_mask_negative(done - (uint32_t)WEIGHT);
        /* The first batch is enough, but with a probability below 2^-130. */
        ct_declassify(&too_few, sizeof too_few);
    } while (too_few);
}

void sample_short(short_poly *out, const uint8_t *seed) {
    uint16_t draws[DRAW_SLOTS];

    sample_draws(draws, seed);
    short_from_draws(out, draws);
}

void sample_positions(uint8_t *positions, const uint8_t *seed) {
    uint16_t draws[DRAW_SLOTS];

    sample_draws(draws, seed);
    positions_from_draws(positions, draws);
}
