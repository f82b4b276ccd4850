/* Inversion modulo (2 or 3, Phi) by bitsliced divsteps (Bernstein and Yang), on vectors.
 *
 * The steps are the portable code's, but a polynomial is laid out for cheap shifts. Coefficient
 * i, from the leading one, is in vector i mod DEPTH, then counts through the words, and only then
 * down the bits. A shift renames the vectors, and turns one of them by a word.
 */
#include <string.h>

#include "backend.h"
#include "ct.h"
#include "words.h"

#define DEPTH ((NTRU_N + 32 * WORDS - 1) / (32 * WORDS))
#define ROW (DEPTH * WORDS) /* coefficients that share a bit position */
#define STEPS (2 * STORED - 1)

/* Plane 0 says "not zero", and modulo 3 plane 1 says "negative". */
typedef struct {
    vector planes[2][DEPTH];
} sliced;

/* g = g + c f and f = swap ? g : f, where c is 0, 1 or -1 by two masks. */
INLINE void cancel(sliced *f, sliced *g, vector nonzero, vector negate, vector swap,
                   size_t planes) {
    UNROLLED for (size_t k = 0; k < DEPTH; k++) {
        vector added = f->planes[0][k] & nonzero, sum = g->planes[0][k] ^ added;
        f->planes[0][k] = blend(f->planes[0][k], g->planes[0][k], swap);
        if (planes == 2) {
            vector sign = f->planes[1][k] ^ negate;
            vector flips = g->planes[0][k] & (g->planes[1][k] ^ sign ^ added);
            f->planes[1][k] = blend(f->planes[1][k], g->planes[1][k], swap);
            g->planes[1][k] = sign ^ flips;
            sum |= flips;
        }
        g->planes[0][k] = sum;
    }
}

/* Shifts a plane by one coefficient: drops the first, or makes room before it. */
INLINE void shift(vector *plane, int drop) {
    vector carried = drop ? words_towards_first(plane[0]) : words_towards_last(plane[DEPTH - 1]);
    UNROLLED for (size_t k = 0; k < DEPTH; k++) {
        vector *place = &plane[drop ? DEPTH - 1 - k : k], displaced = *place;
        *place = carried;
        carried = displaced;
    }
}

/* One bit of each of 32 ROW digits. The last digit becomes coefficient 0. */
static void slice(uint32_t *words, const uint16_t *digits, int bit) {
    uint32_t row[ROW] = {0};

    for (size_t position = 0; position < 32; position++) {
        for (size_t i = 0; i < ROW; i++) {
            row[i] = row[i] >> 1 | (uint32_t)digits[ROW * position + i] >> bit << 31;
        }
    }
    for (size_t lane = 0; lane < WORDS; lane++) {
        for (size_t k = 0; k < DEPTH; k++) {
            words[k * WORDS + lane] = row[ROW - 1 - lane * DEPTH - k];
        }
    }
}

/* Adds each bit to its digit, in the same order. */
static void unslice(uint16_t *digits, const uint32_t *words) {
    uint32_t row[ROW];

    for (size_t lane = 0; lane < WORDS; lane++) {
        for (size_t k = 0; k < DEPTH; k++) {
            row[ROW - 1 - lane * DEPTH - k] = words[k * WORDS + lane];
        }
    }
    for (size_t position = 0; position < 32; position++) {
        for (size_t i = 0; i < ROW; i++) {
            digits[ROW * position + i] += (uint16_t)(row[i] >> position & 1);
        }
    }
}

/* Writes v. Returns a mask: whether the unit that f ends as is negative. */
INLINE vector divsteps(sliced *out, const sliced *phi, const sliced *a, size_t planes) {
    sliced f = *phi, g = *a, v = {{{{0}}}}, r = v;
    vector minus_delta = splat32(-1);

    r.planes[0][0] = first_word_only(INT32_MIN);
    _Pragma("GCC unroll 4") for (size_t i = 0; i < STEPS; i++) {
        vector nonzero = first_bit_everywhere(g.planes[0][0]);
        vector negate = first_bit_everywhere(~f.planes[1][0] ^ g.planes[1][0]);
        vector swap = nonzero & words_negative(minus_delta);
        minus_delta = words_add(minus_delta ^ swap, ~swap);
        cancel(&f, &g, nonzero, negate, swap, planes);
        UNROLLED for (size_t plane = 0; plane < planes; plane++) {
            /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): planes is 1 or 2 */
            shift(g.planes[plane], 1);
            shift(v.planes[plane], 0);
        }
        cancel(&v, &r, nonzero, negate, swap, planes);
    }
    *out = v;
    return first_bit_everywhere(f.planes[1][0]);
}

INLINE void invert(poly *out, const poly *a, size_t planes) {
    uint16_t digits[32 * ROW] = {0}, *const low = digits + 32 * ROW - STORED;
    uint32_t words[2][ROW] = {{0}};
    sliced phi, operand, v;

    for (size_t i = 0; i < NTRU_N; i++) {
        (low - 1)[i] = 1;
    }
    slice(words[0], digits, 0);
    memcpy(&phi, words, sizeof phi);

    low[-1] = 0;
    for (size_t i = 0; i < STORED; i++) {
        low[i] = a->coefficients[i] ^ a->coefficients[STORED];
    }
    for (size_t plane = 0; plane < planes; plane++) {
        slice(words[plane], digits, (int)plane);
    }
    memcpy(&operand, words, sizeof operand);
    for (size_t k = 0; k < DEPTH; k++) {
        operand.planes[0][k] |= operand.planes[1][k];
    }

    vector negate = divsteps(&v, &phi, &operand, planes);

    for (size_t k = 0; k < DEPTH; k++) {
        v.planes[1][k] = v.planes[0][k] & (v.planes[1][k] ^ negate);
    }
    memcpy(words, &v, sizeof v);
    memset(digits, 0, sizeof digits);
    for (size_t plane = 0; plane < planes; plane++) {
        unslice(digits, words[plane]);
    }
    memcpy(out->coefficients, low, 2 * STORED);
    poly_clear_from(out, STORED);
}

void invert_modulo_3(poly *out, const poly *a) {
    invert(out, a, 2);
}

void invert_modulo_2(poly *out, const poly *a) {
#if defined(HAS_CARRYLESS_PRODUCT)
    if (DEPTH > 2) { /* beyond two vectors, carry-less multiplication measures faster */
        invert_carryless(out, a);
        return;
    }
#endif
    invert(out, a, 1);
}
