/* From positions or draws to a short polynomial, through a bitmap for each sign, with AVX2. */
#include "backend.h"

#define MAP_VECTORS (LAC_N / 256) /* in a bitmap of all positions */
#define HALF_BLOCKS (LAC_HALF_WEIGHT / LANES)

/* Word w of vector m covers the positions from 256 m + 32 w on. */
typedef struct {
    vector at[MAP_VECTORS];
} bitmap;

/* For each position: where its word starts in a vector, and its bit in that word of each vector. */
typedef struct {
    uint32_t words[LAC_HALF_WEIGHT] LINE_ALIGNED, bits[MAP_VECTORS][LAC_HALF_WEIGHT];
} places;

INLINE void find_places(places *out, const uint8_t *positions) {
    for (size_t i = 0; i < LAC_HALF_WEIGHT; i += WORDS) {
        vector eight = _mm256_cvtepu16_epi32(load_half(positions + 2 * i));
        vector shifts = eight & splat32((LAC_N - 1) & ~224);
        store(out->words + i, eight & splat32(224));
        UNROLLED for (int m = 0; m < MAP_VECTORS; m++) { /* a shift beyond 31 gives zero */
            store(out->bits[m] + i, _mm256_sllv_epi32(splat32(1), shifts ^ splat32(256 * m)));
        }
    }
}

/* Sets the bits of LANES positions. */
INLINE void mark_block(bitmap *map, const places *found, size_t block) {
    const vector word_numbers = _mm256_setr_epi32(0, 32, 64, 96, 128, 160, 192, 224);
    bitmap marks = {{{0}}}; /* apart, so that they need not wait for the map */

    UNROLLED for (size_t k = 0; k < LANES; k++) {
        const size_t i = LANES * block + k;
        vector word = _mm256_cmpeq_epi32(splat_word(found->words + i), word_numbers);
        UNROLLED for (size_t m = 0; m < MAP_VECTORS; m++) {
            marks.at[m] = settled(marks.at[m] | (word & splat_word(found->bits[m] + i)));
        }
    }
    UNROLLED for (size_t m = 0; m < MAP_VECTORS; m++) {
        map->at[m] |= marks.at[m];
    }
}

/* Minus wins a clash. */
INLINE void write_signs(short_poly *out, bitmap plus, bitmap minus) {
    uint32_t words[2][LAC_N / 32] LINE_ALIGNED;

    UNROLLED for (size_t m = 0; m < MAP_VECTORS; m++) {
        store(words[0] + WORDS * m, plus.at[m]);
        store(words[1] + WORDS * m, minus.at[m]);
    }
    for (size_t i = 0; i < LAC_N / 32; i++) {
        vector ones = bits_to_bytes(words[0][i]) & splat8(1);
        store(out->coefficients + VECTOR_SIZE * i, ones | bits_to_bytes(words[1][i]));
    }
}

void short_from_positions(short_poly *out, const uint8_t *positions) {
    bitmap maps[2];
    places found;

    ROLLED for (size_t sign = 0; sign < 2; sign++) {
        bitmap map = {{{0}}};
        find_places(&found, positions + sign * WEIGHT);
        ROLLED for (size_t block = 0; block < HALF_BLOCKS; block++) {
            mark_block(&map, &found, block);
        }
        maps[sign] = map;
    }
    write_signs(out, maps[0], maps[1]);
}

/* The signs need no positions. They start in the first WEIGHT slots, and the swaps are undone from
 * the last to the first: step i takes what slot d_i holds into slot i, and leaves its own sign
 * there. What the LANES steps of a block take is worked out at once. Each field has a byte for each
 * step, in both halves. */
typedef struct {
    vector repeated;  /* all ones if a later step has just left the same sign in slot d_i */
    vector source;    /* the step that first took it: d_i may lie in the block, and so on */
    vector byte, bit; /* of slot d_i, in a bitmap */
} block_moves;

INLINE vector in_both_halves(vector lanes) {
    return _mm256_permute4x64_epi64(_mm256_packs_epi16(lanes, lanes), 0x88);
}

/* The block's draws are followed by LANES more of the same sign, or by padding. */
INLINE block_moves find_moves(const uint16_t *draws, size_t block) {
    const vector powers = _mm256_set1_epi64x((long long)0x8040201008040201), own = load(draws);
    vector repeated = equal16(own, load(draws + 1));

    UNROLLED for (size_t later = 2; later < LANES; later++) {
        repeated |= equal16(own, load(draws + later));
    }
    vector within = subtract16(own, splat16((int)(LANES * block)));
    vector ends = repeated | greater16(within, splat16(LANES - 1));
    vector source = in_both_halves(blend(within, lane_numbers(), ends));
    UNROLLED for (size_t hops = 1; hops < LANES; hops *= 2) {
        source = shuffle_bytes(source, source);
    }
    return (block_moves){in_both_halves(repeated), source, in_both_halves(shift_right16(own, 3)),
                         shuffle_bytes(powers, in_both_halves(own & splat16(7)))};
}

/* Fills the block's own slots. Each half of a vector looks in its own part of the bitmap. */
INLINE void take_signs(bitmap *map, block_moves moves, size_t block, int is_own_sign) {
    vector bytes = is_own_sign ? moves.repeated : splat8(0);

    UNROLLED for (size_t m = 0; m < MAP_VECTORS; m++) {
        vector starts =
            _mm256_setr_m128i(_mm_set1_epi8((char)(32 * m)), _mm_set1_epi8((char)(32 * m + 16)));
        bytes |= shuffle_bytes(map->at[m], _mm256_adds_epu8(moves.byte ^ starts, splat8(0x70)));
    }
    vector is_set = _mm256_cmpeq_epi8(bytes & moves.bit, moves.bit);
    uint32_t halves = (uint32_t)_mm256_movemask_epi8(shuffle_bytes(is_set, moves.source));
    vector taken = splat16((int)((halves | halves >> 16) & 0xFFFF));
    UNROLLED for (size_t m = 0; 256 * m < WEIGHT; m++) {
        map->at[m] |= taken & equal16(lane_numbers(), splat16((int)block - (int)(LANES * m)));
    }
}

/* The steps of plus come second, and do not clear `minus`. So until the end, plus wins a clash. */
void short_from_draws(short_poly *out, const uint16_t *draws) {
    uint16_t padded[2][LAC_HALF_WEIGHT + LANES] LINE_ALIGNED;
    bitmap plus = {{{0}}}, minus = {{{0}}};
    places found;

    UNROLLED for (size_t sign = 0; sign < 2; sign++) {
        UNROLLED for (size_t i = 0; i < LAC_HALF_WEIGHT; i += LANES) {
            store(padded[sign] + i, settled(load(draws + sign * LAC_HALF_WEIGHT + i)));
        }
        store(padded[sign] + LAC_HALF_WEIGHT, splat16(LAC_N));
    }
    find_places(&found, (const uint8_t *)padded[1]);
    ROLLED for (size_t i = HALF_BLOCKS; i-- > 0;) {
        take_signs(&minus, find_moves(padded[1] + LANES * i, HALF_BLOCKS + i), HALF_BLOCKS + i, 1);
        mark_block(&minus, &found, i);
    }
    find_places(&found, (const uint8_t *)padded[0]);
    ROLLED for (size_t i = HALF_BLOCKS; i-- > 0;) {
        const block_moves moves = find_moves(padded[0] + LANES * i, i);
        take_signs(&minus, moves, i, 0);
        take_signs(&plus, moves, i, 1);
        mark_block(&plus, &found, i);
    }
    UNROLLED for (size_t m = 0; m < MAP_VECTORS; m++) {
        minus.at[m] &= ~plus.at[m];
    }
    write_signs(out, plus, minus);
}
