/* The shuffle of backend.h, with no address that depends on a secret. */
#include "backend.h"

#if !defined(SHUFFLE_INDEXES_SRAM)

#define GAP_SHIFT 16 /* an entry is a draw, and above it the distance that it has yet to move */

/* All ones if a equals b. Needs both below 2^31. */
static uint32_t mask_equal(uint32_t a, uint32_t b) {
    return ct_mask_negative((a ^ b) - 1);
}

/* Each accepted draw moves down by one bit of its distance at a time, the lowest first. Distances
 * grow with the slot, so no two draws ever meet. */
uint32_t accept_draws(uint16_t *draws, uint32_t done) {
    const uint8_t *batch = (const uint8_t *)(draws + WEIGHT);
    uint32_t entries[WEIGHT + BATCH_DRAWS] = {0};
    uint32_t earlier = done;

    for (size_t i = 0; i < BATCH_DRAWS; i++) {
        uint32_t draw = (batch[2 * i] | (uint32_t)batch[2 * i + 1] << 8) & (LAC_N - 1);
        uint32_t accepted = ~ct_mask_negative(draw - done);
        entries[WEIGHT + i] = accepted & (draw | ((uint32_t)(WEIGHT + i) - done) << GAP_SHIFT);
        done -= accepted;
    }
    for (size_t step = 1, bit = GAP_SHIFT; step < WEIGHT + BATCH_DRAWS; step *= 2, bit++) {
        for (size_t i = step; i < WEIGHT + BATCH_DRAWS; i++) {
            uint32_t moving = entries[i] & ct_mask_negative(entries[i] << (31 - bit));
            entries[i] ^= moving;
            entries[i - step] |= moving;
        }
    }
    for (uint32_t i = 0; i < WEIGHT; i++) {
        uint32_t kept = draws[i] & ct_mask_negative(ct_barrier(i) - earlier);
        draws[i] = (uint16_t)(kept | entries[i]);
    }
    return done;
}

/* Card i came from slot d_i. If an earlier step j swapped with that slot, it came from slot j. */
void positions_from_draws(uint8_t *positions, const uint16_t *draws) {
    for (size_t i = 0; i < WEIGHT; i++) {
        uint32_t slot = draws[i];
        for (uint32_t j = (uint32_t)i; j-- > 0;) {
            slot ^= (slot ^ j) & mask_equal(slot, draws[j]);
        }
        positions[2 * i] = (uint8_t)slot;
        positions[2 * i + 1] = (uint8_t)(slot >> 8);
    }
}

void short_from_positions(short_poly *out, const uint8_t *positions) {
    uint32_t marks[2][LAC_N / 32] = {{0}}; /* a bit for each +1, and for each -1 */

    for (size_t sign = 0; sign < 2; sign++) {
        for (size_t i = 0; i < LAC_HALF_WEIGHT; i++, positions += 2) {
            uint32_t position = (positions[0] | (uint32_t)positions[1] << 8) & (LAC_N - 1);
            uint32_t bit = UINT32_C(1) << (position & 31);
            for (uint32_t word = 0; word < LAC_N / 32; word++) {
                marks[sign][word] |= bit & mask_equal(position >> 5, ct_barrier(word));
            }
        }
    }
    for (size_t i = 0; i < LAC_N; i++) {
        int plus = (int)(marks[0][i >> 5] >> (i & 31) & 1);
        int minus = (int)ct_barrier(marks[1][i >> 5] >> (i & 31) & 1);
        out->coefficients[i] = (int8_t)(plus | -minus);
    }
}

void short_from_draws(short_poly *out, const uint16_t *draws) {
    uint8_t positions[SK_PK];

    positions_from_draws(positions, draws);
    short_from_positions(out, positions);
}

#endif
