/* The shuffle, by indexing the stack with secrets. That is safe only where SRAM has no cache. */
#include <string.h>

#include "backend.h"
#include "hints.h"

#if defined(SHUFFLE_INDEXES_SRAM)

/* Every draw is stored in the next free slot, but only an accepted one claims it. */
INLINE uint32_t offer(uint16_t *draws, uint32_t done, uint32_t draw) {
    draws[done] = (uint16_t)draw;
    __asm__("cmp %1, %0\n\tadc %0, %0, #0" : "+r"(done) : "r"(draw) : "cc");
    return done;
}

/* The slot in use never overtakes the batch, since fewer than WEIGHT were taken before it. */
uint32_t accept_draws(uint16_t *draws, uint32_t done) {
    const uint16_t *batch = draws + WEIGHT;
    size_t i = 0;

    for (; i + 16 <= BATCH_DRAWS; i += 16) {
        uint32_t pairs[8];
        for (size_t j = 0; j < 8; j++) {
            memcpy(&pairs[j], batch + i + 2 * j, 4);
        }
        for (size_t j = 0; j < 8; j++) {
            done = offer(draws, done, pairs[j] & (LAC_N - 1));
            done = offer(draws, done, pairs[j] >> 16 & (LAC_N - 1));
        }
    }
#pragma GCC unroll 1
    for (; i < BATCH_DRAWS; i++) {
        done = offer(draws, done, batch[i] & (LAC_N - 1));
    }
    return done;
}

void positions_from_draws(uint8_t *positions, const uint16_t *draws) {
    union {
        uint16_t cards[LAC_N];
        uint32_t pairs[LAC_N / 2];
    } deck;

#pragma GCC unroll 8
    for (uint32_t i = 0; i < LAC_N / 2; i++) {
        deck.pairs[i] = 0x10000 + 0x20002 * i;
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < WEIGHT; i++) {
        uint16_t *slot = &deck.cards[draws[i]];
        uint16_t card = *slot;
        *slot = deck.cards[i];
        memcpy(positions + 2 * i, &card, 2);
    }
}

void short_from_positions(short_poly *out, const uint8_t *positions) {
    memset(out, 0, sizeof *out);
    for (int sign = 1; sign >= -1; sign -= 2) {
#pragma GCC unroll 4
        for (size_t i = 0; i < LAC_HALF_WEIGHT / 2; i++, positions += 4) {
            uint32_t pair;
            memcpy(&pair, positions, 4);
            out->coefficients[pair & (LAC_N - 1)] = (int8_t)sign;
            out->coefficients[pair >> 16 & (LAC_N - 1)] = (int8_t)sign;
        }
    }
}

/* Undoes the swaps, last first, on the signs. No later swap touches slot i, so its sign is known
 * when its turn comes, and no deck is needed. */
void short_from_draws(short_poly *out, const uint16_t *draws) {
    size_t i = WEIGHT;

    memset(out, 0, sizeof *out);
    for (int sign = -1; sign <= 1; sign += 2) {
        for (size_t count = 0; count < LAC_HALF_WEIGHT; count += 8, i -= 8) {
            uint16_t slots[8];
            for (size_t j = 0; j < 8; j++) {
                slots[j] = draws[i - 1 - j];
            }
            for (size_t j = 0; j < 8; j++) {
                out->coefficients[i - 1 - j] = out->coefficients[slots[j]];
                out->coefficients[slots[j]] = (int8_t)sign;
            }
        }
    }
}

#endif
