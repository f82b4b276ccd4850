/* The passes of passes.h, each as one loop over blocks of five words: ten trits, or two packed
 * bytes. A block is loaded whole before any of it is stored, since a run of loads is faster. */
#include "passes.h"
#include "hints.h"

#include <string.h>

#define WORDS ((size_t)STORED / 2) /* the top coefficient is in the word after these */
#define BLOCK ((size_t)5)
#define ONES UINT32_C(0x00010001)

#define EACH_WORD(k, count) _Pragma("GCC unroll 5") for (size_t k = 0; (k) < (count); (k)++)

/* Calls step(block, words in it, ...) for each block. Only the last may be short. */
#define EACH_BLOCK(step, ...)                                                                      \
    do {                                                                                           \
        _Pragma("GCC unroll 1") for (size_t block = 0; block < WORDS / BLOCK; block++) {           \
            step(block, BLOCK, __VA_ARGS__);                                                       \
        }                                                                                          \
        if (WORDS % BLOCK != 0) {                                                                  \
            step(WORDS / BLOCK, WORDS % BLOCK, __VA_ARGS__);                                       \
        }                                                                                          \
    } while (0)

/* Keeps the compiler from spreading the loads before it among the work after it. */
#define END_OF_LOADS() __asm__ volatile("" ::: "memory")

/* a >> bits & mask, in one instruction. A compiler would make the mask an immediate, and take two.
 */
#define SHIFTED_AND(a, bits, mask)                                                                 \
    __extension__({                                                                                \
        lanes result;                                                                              \
        __asm__("and %0, %2, %1, lsr #" #bits : "=r"(result) : "r"(a), "r"(mask));                 \
        result;                                                                                    \
    })

INLINE void load_block(lanes *words, const poly *a, size_t block, size_t count) {
    EACH_WORD(k, BLOCK) {
        words[k] = k < count ? a->vectors[BLOCK * block + k] : 0;
    }
    END_OF_LOADS();
}

/* sum + low a[0] + high a[1] */
INLINE int32_t weigh(int32_t sum, lanes a, uint32_t low, uint32_t high) {
    return __smlad((int32_t)a, (int32_t)(low | high << 16), sum);
}

/* Here and below, a short block still reaches its second byte. */
INLINE void pack_block(uint8_t *out, const lanes *t) {
    out[0] = (uint8_t)weigh(weigh((int32_t)(81 * t[2]), t[1], 9, 27), t[0], 1, 3);
    const int32_t thirds = weigh(weigh(0, t[4], 9, 27), t[3], 1, 3);
    out[1] = (uint8_t)((t[2] >> 16) + 3 * (uint32_t)thirds);
}
typedef char blocks_end_in_a_second_byte[WORDS % BLOCK == 0 || WORDS % BLOCK > 2 ? 1 : -1];

INLINE lanes signed_trits(lanes t) {
    return lanes_subtract(t & ONES, SHIFTED_AND(t, 1, ONES));
}

INLINE void from_bytes(size_t block, size_t count, poly *out, const uint8_t *bytes) {
    uint16_t pairs[BLOCK];

    EACH_WORD(k, count) {
        memcpy(&pairs[k], bytes + 2 * (BLOCK * block + k), sizeof *pairs);
    }
    END_OF_LOADS();
    EACH_WORD(k, count) {
        const lanes x = (pairs[k] | (uint32_t)pairs[k] << 8) & 0x00FF00FF;
        out->vectors[BLOCK * block + k] = x - 3 * SHIFTED_AND(171 * x, 9, 127 * ONES);
    }
}

void trits_from_bytes(poly *out, const uint8_t *bytes) {
    EACH_BLOCK(from_bytes, out, bytes);
    poly_clear_from(out, STORED);
}

INLINE void from_tags(size_t block, size_t count, poly *out, const int32_t *keys) {
    uint32_t tags[2 * BLOCK];

    EACH_WORD(k, count) {
        tags[2 * k] = (uint32_t)keys[2 * (BLOCK * block + k)];
        tags[2 * k + 1] = (uint32_t)keys[2 * (BLOCK * block + k) + 1];
    }
    END_OF_LOADS();
    EACH_WORD(k, count) {
        out->vectors[BLOCK * block + k] = lanes_low_halves(tags[2 * k], tags[2 * k + 1]) & 3 * ONES;
    }
}

void trits_from_tags(poly *out, const int32_t *keys) {
    EACH_BLOCK(from_tags, out, keys);
    poly_clear_from(out, STORED);
}

/* byte / 243, as a fraction of 14 bits, gives up its trits from the top when multiplied by 3. */
INLINE void unpack(size_t block, size_t count, poly *out, const uint8_t *in, int is_signed) {
    const uint32_t low = in[2 * block], high = in[2 * block + 1];
    lanes fractions = (270 * low + 4) >> 2 | (270 * high + 4) >> 2 << 16, t[BLOCK];

    EACH_WORD(k, BLOCK) { /* t[k] has trit k of each byte */
        fractions = 3 * (fractions & 0x3FFF3FFF);
        t[4 - k] = is_signed ? lanes_subtract(SHIFTED_AND(fractions, 14, ONES),
                                              SHIFTED_AND(fractions, 15, ONES))
                             : SHIFTED_AND(fractions, 14, 3 * ONES);
    }
    const lanes words[BLOCK] = {
        lanes_low_halves(t[0], t[1]),       lanes_low_halves(t[2], t[3]),
        lanes_low_halves(t[4], t[0] >> 16), lanes_high_halves(t[1], t[2]),
        lanes_high_halves(t[3], t[4]),
    };
    EACH_WORD(k, count) {
        out->vectors[BLOCK * block + k] = words[k];
    }
}

void read_ternary(poly *out, const uint8_t *in, int is_signed) {
    if (is_signed) {
        EACH_BLOCK(unpack, out, in, 1);
    } else {
        EACH_BLOCK(unpack, out, in, 0);
    }
    poly_clear_from(out, STORED);
}

INLINE void pack_then_sign(size_t block, size_t count, uint8_t *out, poly *a) {
    lanes t[BLOCK];

    load_block(t, a, block, count);
    pack_block(out + 2 * block, t);
    EACH_WORD(k, count) {
        a->vectors[BLOCK * block + k] = signed_trits(t[k]);
    }
}

void pack_and_sign(uint8_t *out, poly *a) {
    EACH_BLOCK(pack_then_sign, out, a);
}

/* Each lane counts its trits that are 1, or that are 2. */
typedef struct {
    lanes ones, twos;
} tally;

#if NTRU_HRSS

INLINE void pack_and_count(size_t block, size_t count, uint8_t *out, const poly *m, tally *sums) {
    lanes t[BLOCK];

    load_block(t, m, block, count);
    pack_block(out + 2 * block, t);
    EACH_WORD(k, count) {
        sums->ones += t[k] & ONES;
        sums->twos += SHIFTED_AND(t[k], 1, ONES);
    }
}

/* What trits_lift carries from one word to the next. */
typedef struct {
    lanes multiple, running, previous;
} lifting;

/* The quotient by x - 1 is kept as (running sum + 1) modulo 3, which is 1 above its signed form. */
INLINE lanes lift_word(lanes trits, lifting *state) {
    const lanes raised = trits + state->multiple;
    const lanes sums = raised + (raised << 16) + state->running;
    const lanes quotient = lanes_modulo_3(sums);
    const lanes lifted = lanes_subtract(quotient, state->previous >> 16 | quotient << 16);

    state->running = lanes_high_halves(sums, sums);
    state->previous = quotient;
    return lifted;
}

INLINE void lift(size_t block, size_t count, poly *c, const poly *m, lifting *state, int removes) {
    EACH_WORD(k, count) {
        const size_t i = BLOCK * block + k;
        const lanes old = c->vectors[i], lifted = lift_word(m->vectors[i], state);
        c->vectors[i] = removes ? lanes_subtract(old, lifted) : lanes_add(old, lifted);
    }
}

INLINE uint32_t move_message(uint8_t *out, poly *c, const poly *m, int removes) {
    tally sums = {0, 0};

    EACH_BLOCK(pack_and_count, out, m, &sums);
    /* Adding this multiple of Phi makes the sum 0 modulo 3, so that x - 1 divides exactly. */
    const uint32_t multiple =
        (3 - NTRU_N % 3) * lanes_modulo_3(lanes_sum(sums.ones + 2 * sums.twos));
    lifting state = {multiple * ONES, ONES, ONES};
    EACH_BLOCK(lift, c, m, &state, removes);
    lift(WORDS / BLOCK, 1, c, m, &state, removes);
    return 0;
}
typedef char the_top_word_begins_a_block[WORDS % BLOCK == 0 ? 1 : -1];

#else

INLINE void move_block(size_t block, size_t count, uint8_t *out, poly *c, const poly *m,
                       tally *sums, int removes) {
    lanes t[BLOCK];

    load_block(t, m, block, count);
    pack_block(out + 2 * block, t);
    EACH_WORD(k, count) {
        const lanes ones = t[k] & ONES, twos = SHIFTED_AND(t[k], 1, ONES);
        sums->ones += ones;
        sums->twos += twos;
        t[k] = removes ? lanes_subtract(twos, ones) : lanes_subtract(ones, twos);
    }
    EACH_WORD(k, count) {
        t[k] = lanes_add(t[k], c->vectors[BLOCK * block + k]);
    }
    END_OF_LOADS();
    EACH_WORD(k, count) {
        c->vectors[BLOCK * block + k] = t[k];
    }
}

INLINE uint32_t move_message(uint8_t *out, poly *c, const poly *m, int removes) {
    tally sums = {0, 0};

    EACH_BLOCK(move_block, out, c, m, &sums, removes);
    return (lanes_sum(sums.ones) ^ (WEIGHT / 2U)) | (lanes_sum(sums.twos) ^ (WEIGHT / 2U));
}

#endif

void add_message(uint8_t *out, poly *c, poly *m) {
    move_message(out, c, m, 0);
}

uint32_t remove_message(uint8_t *out, poly *c, poly *m) {
    return move_message(out, c, m, 1);
}

INLINE void check_and_pack(size_t block, size_t count, uint8_t *out, const poly *r, lanes top,
                           lanes *excess) {
    lanes t[BLOCK];

    load_block(t, r, block, count);
    EACH_WORD(k, count) { /* x + 1 must be below 4, and so must x + 2 */
        const lanes x = lanes_subtract(t[k], top), next = lanes_add(x, ONES);
        *excess |= next | lanes_add(next, ONES);
        t[k] = (x & 3 * ONES) ^ SHIFTED_AND(x, 1, ONES);
    }
    pack_block(out + 2 * block, t);
}

uint32_t pack_if_ternary(uint8_t *out, poly *r) {
    const lanes top = lanes_all(r->coefficients[STORED]);
    lanes excess = 0;

    EACH_BLOCK(check_and_pack, out, r, top, &excess);
    return lanes_sum(excess & lanes_all(NTRU_Q - 4));
}
