/* The shuffle on vectors, with no address that depends on a secret. */
#include <string.h>

#include "backend.h"

#define CHUNK_VECTORS ((size_t)4)
#define CHUNK (CHUNK_VECTORS * LANES) /* draws that are compacted together */
#define CHUNKS ((BATCH_DRAWS + CHUNK - 1) / CHUNK)
#define GROUP_VECTORS ((size_t)8)
#define GROUP (GROUP_VECTORS * LANES) /* cards that are traced together */
#define MAP_VECTORS (LAC_N / 256)     /* in a bitmap of all positions */

/* Writes how many were accepted before each draw, modulo 256. This chain is the sampler's limit. */
INLINE uint32_t rank_draws(uint8_t *ranks, const uint16_t *draws, size_t count, uint32_t done) {
    UNROLLED for (size_t i = 0; i < count; i++) {
        ranks[i] = (uint8_t)done;
        __asm__("cmpw %w0, %1\n\tsbbl $-1, %0" : "+r"(done) : "m"(draws[i]) : "cc");
    }
    return done;
}

/* Compaction doubles the size of blocks in which each accepted draw stands at its rank modulo that
 * size. Two halves of 2^bit lanes merge by exchanging some lanes, and the rank at the start of the
 * second half says which (Sasy, Johnson and Goldberg, CCS 2022). Returns the lanes that stay. */
INLINE vector staying(vector middle_ranks, int first_lane, int bit) {
    vector lanes = _mm256_add_epi16(lane_numbers(), splat16(first_lane)) & splat16((1 << bit) - 1);
    vector offsets = _mm256_sub_epi8(_mm256_mullo_epi16(lanes, splat16(0x101)), middle_ranks);
    return _mm256_slli_epi16(offsets, 7 - bit);
}

INLINE vector compact_vector(vector draws, const uint8_t *ranks) {
    const vector all_ranks = _mm256_broadcastsi128_si256(load_half(ranks));

    UNROLLED for (int bit = 0; bit < 4; bit++) {
        vector middles = (lane_numbers() & splat16(-(2 << bit))) | splat16(1 << bit);
        vector ranks_there =
            _mm256_shuffle_epi8(all_ranks, _mm256_mullo_epi16(middles, splat16(0x101)));
        vector partners = _mm256_mullo_epi16(lane_numbers() ^ splat16(1 << bit), splat16(0x202));
        vector swapped = bit < 3 ? _mm256_shuffle_epi8(draws, partners | splat16(0x100))
                                 : _mm256_permute4x64_epi64(draws, 0x4E);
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
    UNROLLED for (size_t half = 1, bit = 4; half < CHUNK_VECTORS; half *= 2, bit++) {
        UNROLLED for (size_t i = 0; i < CHUNK_VECTORS; i++) {
            if (!(i & half)) {
                vector middle = splat8(ranks[LANES * (i - i % half + half)]);
                vector stays = staying(middle, (int)(LANES * i), (int)bit), first = chunk[i];
                chunk[i] = blend(chunk[i + half], first, stays);
                chunk[i + half] = blend(first, chunk[i + half], stays);
            }
        }
    }
    vector ahead = _mm256_sub_epi16(splat16((int)done), lane_numbers());
    UNROLLED for (size_t i = 0; i < WEIGHT / LANES; i++) {
        vector earlier = _mm256_cmpgt_epi16(ahead, splat16((int)(LANES * i)));
        store(accepted + LANES * i,
              blend(chunk[i % CHUNK_VECTORS], load(accepted + LANES * i), earlier));
    }
}

uint32_t accept_draws(uint16_t *draws, uint32_t done) {
    uint16_t batch[CHUNKS * CHUNK] ALIGNED;
    uint8_t ranks[CHUNKS * CHUNK] ALIGNED;
    uint32_t start = done;

    /* The padding is zeros, and only the very first draw of all is accepted as zero. */
    UNROLLED for (size_t i = 0; i < CHUNKS * CHUNK; i += LANES) {
        vector real = _mm256_cmpgt_epi16(splat16((int)BATCH_DRAWS - (int)i), lane_numbers());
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
    return blend(slots, j, _mm256_cmpeq_epi16(slots, draw));
}

/* Card i came from slot d_i, which each earlier step may have changed. */
void positions_from_draws(uint8_t *positions, const uint16_t *draws) {
    ROLLED for (size_t start = 0; start < WEIGHT; start += GROUP) {
        vector slots[GROUP_VECTORS], step = splat16((int)(start + GROUP));

        UNROLLED for (size_t later = 0; later < GROUP_VECTORS; later++) {
            const size_t own = GROUP_VECTORS - 1 - later, first = start + LANES * own;
            const vector cards = _mm256_add_epi16(lane_numbers(), splat16((int)first));
            slots[own] = load(draws + first);
            ROLLED for (size_t j = LANES; j > 0; j--) {
                vector draw = splat16(draws[first + j - 1]);
                vector too_early = _mm256_cmpgt_epi16(step, cards);
                step = _mm256_sub_epi16(step, splat16(1));
                slots[own] = undo_swap(slots[own], draw | too_early, step);
                UNROLLED for (size_t v = 0; v < GROUP_VECTORS; v++) {
                    if (v > own) {
                        slots[v] = undo_swap(slots[v], draw, step);
                    }
                }
            }
        }
        ROLLED for (size_t j = start; j > 0; j--) {
            step = _mm256_sub_epi16(step, splat16(1));
            UNROLLED for (size_t v = 0; v < GROUP_VECTORS; v++) {
                slots[v] = undo_swap(slots[v], splat16(draws[j - 1]), step);
            }
        }
        UNROLLED for (size_t v = 0; v < GROUP_VECTORS; v++) {
            store(positions + 2 * (start + LANES * v), slots[v]);
        }
    }
}

/* Sets a bit for each of LAC_HALF_WEIGHT positions. Word w of vector m covers 256 m + 32 w on. */
INLINE void mark_positions(uint32_t *map, const uint8_t *positions) {
    const vector word_numbers = _mm256_setr_epi32(0, 32, 64, 96, 128, 160, 192, 224);
    uint32_t words[LAC_HALF_WEIGHT] ALIGNED, bits[MAP_VECTORS][LAC_HALF_WEIGHT] ALIGNED;
    vector marks[MAP_VECTORS] = {{0}};

    for (size_t i = 0; i < LAC_HALF_WEIGHT; i += 8) {
        vector eight = _mm256_cvtepu16_epi32(load_half(positions + 2 * i));
        vector shifts = eight & _mm256_set1_epi32((LAC_N - 1) & ~224);
        store(words + i, eight & _mm256_set1_epi32(224));
        UNROLLED for (int m = 0; m < MAP_VECTORS; m++) { /* a shift beyond 31 gives zero */
            store(bits[m] + i,
                  _mm256_sllv_epi32(_mm256_set1_epi32(1), shifts ^ _mm256_set1_epi32(256 * m)));
        }
    }
    _Pragma("GCC unroll 4") for (size_t i = 0; i < LAC_HALF_WEIGHT; i++) {
        vector word = _mm256_cmpeq_epi32(_mm256_set1_epi32((int)words[i]), word_numbers);
        UNROLLED for (size_t m = 0; m < MAP_VECTORS; m++) {
            marks[m] |= word & _mm256_set1_epi32((int)bits[m][i]);
        }
    }
    memcpy(map, marks, sizeof marks);
}

void short_from_positions(short_poly *out, const uint8_t *positions) {
    uint32_t maps[2][LAC_N / 32] ALIGNED;

    ROLLED for (size_t sign = 0; sign < 2; sign++) {
        mark_positions(maps[sign], positions + sign * WEIGHT);
    }
    for (size_t i = 0; i < LAC_N / 32; i++) {
        vector plus = bits_to_bytes(maps[0][i]) & splat8(1);
        store(out->coefficients + VECTOR_SIZE * i, plus | bits_to_bytes(maps[1][i]));
    }
}

void short_from_draws(short_poly *out, const uint16_t *draws) {
    uint8_t positions[SK_PK] ALIGNED;

    positions_from_draws(positions, draws);
    short_from_positions(out, positions);
}
