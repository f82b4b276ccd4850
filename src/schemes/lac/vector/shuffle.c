/* The shuffle on vectors, with no address that depends on a secret. */
#include "backend.h"

#include "shuffle_lanes.h"

#define LANE_BITS (LANES == 16 ? 4 : 3)
#define CHUNK_VECTORS (CHUNK / LANES)
#define CHUNK ((size_t)64) /* draws that are compacted together; 128 are slower on AVX2 */
#define CHUNKS ((BATCH_DRAWS + CHUNK - 1) / CHUNK)
#define GROUP_VECTORS ((size_t)8)
#define GROUP (GROUP_VECTORS * LANES) /* cards that are traced together */

/* Writes how many were accepted before each draw, modulo 256. This chain is the sampler's limit. */
INLINE uint32_t rank_draws(uint8_t *ranks, const uint16_t *draws, size_t count, uint32_t done) {
    UNROLLED for (size_t i = 0; i < count; i++) {
        ranks[i] = (uint8_t)done;
        done = count_draw(done, draws + i);
    }
    return done;
}

/* Compaction doubles the size of blocks in which each accepted draw stands at its rank modulo that
 * size. Two halves of 2^bit lanes merge by exchanging some lanes, and the rank at the start of the
 * second half says which (Sasy, Johnson and Goldberg, CCS 2022). Returns the lanes that stay. */
INLINE vector staying(vector middle_ranks, int first_lane, int bit) {
    vector lanes = add16(lane_numbers(), splat16(first_lane)) & splat16((1 << bit) - 1);
    return difference_has_bit(multiply16(lanes, splat16(0x101)), middle_ranks, bit);
}

INLINE vector compact_vector(vector draws, const uint8_t *ranks) {
    const vector all_ranks = load_ranks(ranks);

    UNROLLED for (int bit = 0; bit < LANE_BITS; bit++) {
        vector middles = (lane_numbers() & splat16(-(2 << bit))) | splat16(1 << bit);
        vector ranks_there = shuffle_bytes(all_ranks, multiply16(middles, splat16(0x101)));
        vector partners = multiply16(lane_numbers() ^ splat16(1 << bit), splat16(0x202));
        vector swapped =
            bit < 3 ? shuffle_bytes(draws, partners | splat16(0x100)) : exchange_halves(draws);
        draws = blend(swapped, draws, staying(ranks_there, 0, bit));
    }
    return draws;
}

/* Overwrites the accepted draws from number `done` on. Those beyond the chunk's own are rubbish. */
INLINE void append_chunk(uint16_t *accepted, uint32_t done, const uint16_t *draws,
                         const uint8_t *ranks) {
    vector chunk[CHUNK_VECTORS];

    UNROLLED for (size_t i = 0; i < CHUNK_VECTORS; i++) {
        chunk[i] = compact_vector(load(draws + LANES * i), ranks + LANES * i);
    }
    UNROLLED for (size_t half = 1, bit = LANE_BITS; half < CHUNK_VECTORS; half *= 2, bit++) {
        UNROLLED for (size_t i = 0; i < CHUNK_VECTORS; i++) {
            if (!(i & half)) {
                vector middle = splat8(ranks[LANES * (i - i % half + half)]);
                vector stays = staying(middle, (int)(LANES * i), (int)bit), first = chunk[i];
                chunk[i] = blend(chunk[i + half], first, stays);
                chunk[i + half] = blend(first, chunk[i + half], stays);
            }
        }
    }
    vector ahead = subtract16(splat16((int)done), lane_numbers());
    UNROLLED for (size_t i = 0; i < WEIGHT / LANES; i++) {
        vector earlier = greater16(ahead, splat16((int)(LANES * i)));
        store(accepted + LANES * i,
              blend(chunk[i % CHUNK_VECTORS], load(accepted + LANES * i), earlier));
    }
}

uint32_t accept_draws(uint16_t *draws, uint32_t done) {
    uint16_t batch[CHUNKS * CHUNK] LINE_ALIGNED;
    uint8_t ranks[CHUNKS * CHUNK] LINE_ALIGNED;
    uint32_t start = done;

    /* The padding is zeros, and only the very first draw of all is accepted as zero. */
    UNROLLED for (size_t i = 0; i < CHUNKS * CHUNK; i += LANES) {
        vector real = greater16(splat16((int)BATCH_DRAWS - (int)i), lane_numbers());
        vector raw = load(draws + WEIGHT + (i < BATCH_DRAWS ? i : 0));
        store(batch + i, raw & real & splat16(LAC_N - 1));
    }
    /* Ranking stays a chunk ahead, so that the processor can do the two at once. */
    done = rank_draws(ranks, batch, CHUNK, done);
    ROLLED for (size_t i = 0; i < CHUNKS * CHUNK; i += CHUNK) {
        uint32_t next_start = done;
        if (i + CHUNK < CHUNKS * CHUNK) {
            done = rank_draws(ranks + i + CHUNK, batch + i + CHUNK, CHUNK, done);
        }
        append_chunk(draws, start, batch + i, ranks + i);
        start = next_start;
    }
    return done;
}

/* Step j swapped slot j with slot `draw`, so a card that is there now was at j before. */
INLINE vector undo_swap(vector slots, vector draw, vector j) {
    return blend(slots, j, equal16(slots, draw));
}

/* Card i came from slot d_i, which each earlier step may have changed. */
void positions_from_draws(uint8_t *positions, const uint16_t *draws) {
    ROLLED for (size_t start = 0; start < WEIGHT; start += GROUP) {
        vector slots[GROUP_VECTORS], step = splat16((int)(start + GROUP));

        UNROLLED for (size_t later = 0; later < GROUP_VECTORS; later++) {
            const size_t own = GROUP_VECTORS - 1 - later, first = start + LANES * own;
            const vector cards = add16(lane_numbers(), splat16((int)first));
            slots[own] = load(draws + first);
            ROLLED for (size_t j = LANES; j > 0; j--) {
                vector draw = splat16(draws[first + j - 1]);
                vector too_early = greater16(step, cards);
                step = subtract16(step, splat16(1));
                slots[own] = undo_swap(slots[own], draw | too_early, step);
                UNROLLED for (size_t v = 0; v < GROUP_VECTORS; v++) {
                    if (v > own) {
                        slots[v] = undo_swap(slots[v], draw, step);
                    }
                }
            }
        }
        ROLLED for (size_t j = start; j > 0; j--) {
            step = subtract16(step, splat16(1));
            UNROLLED for (size_t v = 0; v < GROUP_VECTORS; v++) {
                slots[v] = undo_swap(slots[v], splat16(draws[j - 1]), step);
            }
        }
        UNROLLED for (size_t v = 0; v < GROUP_VECTORS; v++) {
            store(positions + 2 * (start + LANES * v), slots[v]);
        }
    }
}
