/* A bitonic sorting network on vectors.
 *
 * The keys are WORDS columns, one in each lane, so that most comparisons are between whole rows.
 * The columns are sorted, then merged two by two, and at the end written one after another. */
#include "backend.h"
#include "words.h"

#if !NTRU_HRSS

#define ROWS (SORT_ROOM / WORDS)
#define USED_ROWS ((STORED + WORDS - 1) / WORDS)

INLINE void order(vector *low, vector *high) {
    vector least = words_min(*low, *high);
    *high = words_max(*low, *high);
    *low = least;
}

/* Merges `count` <= 8 rows. With `mirror`, they are two ascending runs, and
 * otherwise one that is bitonic. */
INLINE void merge_rows(vector *rows, size_t count, int mirror) {
    UNROLLED for (size_t stage = 1; stage < 4; stage++) {
        const size_t gap = count >> stage, partner = mirror && stage == 1 ? count - 1 : gap;
        UNROLLED for (size_t i = 0; i < 8; i++) {
            if (i < count && (i & gap)) {
                order(&rows[i ^ partner], &rows[i]);
            }
        }
    }
}

/* Up to three stages of a merge of each `block` rows, in one pass over the first `end` rows. */
INLINE void merge_pass(int32_t *keys, size_t end, size_t block, size_t count, int mirror) {
    const size_t gap = block / count;

    for (size_t start = 0; start < end; start += block) {
        ROLLED for (size_t offset = 0; offset < gap; offset++) {
            int32_t *halves[2] = {keys + WORDS * (start + offset),
                                  keys + WORDS * (start + (mirror ? gap - 1 - offset : offset))};
            vector rows[8];
            UNROLLED for (size_t i = 0; i < count; i++) {
                rows[i] = load(halves[2 * i / count] + WORDS * gap * i);
            }
            merge_rows(rows, count, mirror);
            UNROLLED for (size_t i = 0; i < count; i++) {
                store(halves[2 * i / count] + WORDS * gap * i, rows[i]);
            }
        }
    }
}

INLINE void merge(int32_t *keys, size_t end, size_t block, int mirror) {
    merge_pass(keys, end, block, block < 8 ? block : 8, mirror);
    if (block > 8) {
        merge_pass(keys, end, block / 8, block < 64 ? block / 8 : 8, 0);
    }
    if (block > 64) {
        merge_pass(keys, end, block / 64, block / 64, 0);
    }
}

/* The stages between lanes, of a merge of each `columns` columns. */
INLINE void merge_lanes(int32_t *keys, int columns) {
    for (size_t i = 0; i < ROWS / 2; i++) {
        int32_t *first = keys + WORDS * i, *last = keys + WORDS * (ROWS - 1 - i);
        vector low = load(first), high = words_exchanged(load(last), columns - 1), rows[2];

        order(&low, &high);
        rows[0] = words_blend(low, high, columns / 2);
        rows[1] = words_exchanged(words_blend(high, low, columns / 2), columns - 1);
        UNROLLED for (int k = 0; k < 4; k++) {
            const int gap = columns >> (2 + k / 2);
            if (gap > 0) {
                low = rows[k % 2], high = words_exchanged(low, gap);
                order(&low, &high);
                rows[k % 2] = words_blend(low, high, gap);
            }
        }
        store(first, rows[0]);
        store(last, rows[1]);
    }
}

static CT_NOINLINE void finish_merge(int32_t *keys) {
    merge(keys, ROWS, ROWS, 0);
}

void sort_keys(int32_t *keys) {
    int32_t columns[SORT_ROOM] LINE_ALIGNED;

    memcpy(columns, keys, STORED * sizeof *keys);
    for (size_t i = STORED; i < SORT_ROOM; i++) {
        columns[i] = INT32_MAX;
    }
    UNROLLED for (int bits = 1; bits <= 8; bits++) {
        if ((size_t)1 << bits <= ROWS) {
            merge(columns, USED_ROWS, (size_t)1 << bits, 1);
        }
    }
    UNROLLED for (int bits = 1; bits <= 3; bits++) {
        if ((size_t)1 << bits <= WORDS) {
            merge_lanes(columns, 1 << bits);
            finish_merge(columns);
        }
    }
    for (size_t i = 0; i < ROWS; i += WORDS) {
        words_transpose(keys + i, ROWS, columns + WORDS * i);
    }
}

#endif
