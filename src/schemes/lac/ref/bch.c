/* The BCH code, with no branch or address that depends on the data.
 *
 * The top bit of a codeword's first byte is its highest coefficient. Field elements are bitsliced:
 * word b of an array holds bit b of up to 32 elements, one in each lane. */
#include <string.h>

#include "backend.h"
#include "bch_tables.h"

#define ERRORS LAC_CORRECTABLE_ERRORS
#define PRODUCT_BITS (2 * FIELD_BITS - 1)
#define ROW_WORDS (FIELD_BITS % 4 ? 3 : 4)
#define LOCATOR_LANES ((UINT32_C(2) << ERRORS) - 1)

/* The remainder of x^PARITY_BITS message by the generator, a byte at a time. */
void bch_parity(uint8_t *parity, const uint8_t *message) {
    uint32_t rest[PARITY_WORDS + 1] = {0};

    for (size_t i = 0; i < LAC_MESSAGE_BYTES; i++) {
        uint32_t overflow = rest[0] >> 24 ^ message[i];
        for (size_t word = 0; word < PARITY_WORDS; word++) {
            rest[word] = rest[word] << 8 | rest[word + 1] >> 24;
        }
        for (size_t bit = 0; bit < 8; bit++) {
            uint32_t mask = ct_mask_bit(overflow, bit);
            for (size_t word = 0; word < PARITY_WORDS; word++) {
                rest[word] ^= mask & overflow_remainders[bit][word];
            }
        }
    }
    for (size_t i = 0; i < LAC_PARITY_BYTES; i++) {
        parity[i] = (uint8_t)(rest[i / 4] >> (24 - 8 * (i % 4)));
    }
}

/* sum += a b, as polynomials over GF(2), in each lane. A few words of b at a time stay in
 * registers, with the sums that they have begun. With `restrict`, GCC would load all of a first,
 * and spill it. */
static CT_NOINLINE void add_product(uint32_t *sum, const uint32_t *a, const uint32_t *b) {
#pragma GCC unroll 1
    for (const uint32_t *end = b + FIELD_BITS; b < end; b += ROW_WORDS, sum += ROW_WORDS) {
        uint32_t begun[ROW_WORDS] = {0};
        for (size_t i = 0; i < FIELD_BITS; i++) {
            const uint32_t word = a[i];
            sum[i] ^= begun[0] ^ (word & b[0]);
            for (size_t j = 1; j < ROW_WORDS; j++) {
                begun[j - 1] = begun[j] ^ (word & b[j]);
            }
        }
        for (size_t j = 1; j < ROW_WORDS; j++) {
            sum[FIELD_BITS + j - 1] ^= begun[j - 1];
        }
    }
}

/* Leaves the field element in the first FIELD_BITS of `length` words. */
static inline void reduce(uint32_t *words, size_t length) {
    for (size_t i = length - FIELD_BITS; i-- > 0;) {
        uint32_t top = words[i + FIELD_BITS];
        for (size_t bit = 0; bit < FIELD_BITS; bit++) {
            if (LAC_FIELD_POLYNOMIAL >> bit & 1) {
                words[i + bit] ^= top;
            }
        }
    }
}

/* Lane l gets syndrome 2 t - 1 - l: the codeword's remainder by the generator is divided by the
 * minimal polynomial of that power of alpha, and what is left is evaluated there. */
static void find_syndromes(syndrome_lanes *syndromes, const uint8_t *codeword) {
    uint8_t parity[LAC_PARITY_BYTES];
    syndrome_lanes rest[FIELD_BITS] = {0};

    bch_parity(parity, codeword);
    for (size_t i = 0; i < PARITY_BITS; i++) {
        uint32_t byte = parity[i / 8] ^ codeword[LAC_MESSAGE_BYTES + i / 8];
        syndrome_lanes below = (syndrome_lanes)0 - ct_barrier(byte >> (7 - i % 8) & 1);
        syndrome_lanes top = rest[FIELD_BITS - 1];
        for (size_t bit = 0; bit < FIELD_BITS; bit++) {
            syndrome_lanes shifted = below ^ (top & minimal_polynomials[bit]);
            below = rest[bit];
            rest[bit] = shifted;
        }
    }
    for (size_t bit = 0; bit < FIELD_BITS; bit++) {
        syndromes[bit] = 0;
        for (size_t power = 0; power < FIELD_BITS; power++) {
            syndromes[bit] ^= rest[power] & syndrome_powers[bit][power];
        }
    }
}

/* The sum of all lanes, in every lane. */
static inline uint32_t sum_of_lanes(uint32_t word) {
    for (unsigned int shift = 16; shift > 0; shift /= 2) {
        word ^= word << shift;
    }
    return ct_mask_negative(word);
}

/* Berlekamp-Massey for binary codes, without inversions. Lane j gets the coefficient of x^j. */
static void find_locator(uint32_t *locator, const syndrome_lanes *syndromes) {
    uint32_t helper[FIELD_BITS] = {2}, scale[FIELD_BITS] = {UINT32_MAX};
    uint32_t length = 0;

    for (size_t bit = 0; bit < FIELD_BITS; bit++) {
        locator[bit] = bit == 0;
    }
    for (uint32_t step = 0; step < ERRORS; step++) {
        uint32_t window[FIELD_BITS], gap[PRODUCT_BITS] = {0}, updated[PRODUCT_BITS] = {0};
        uint32_t grows = 0;

        for (size_t bit = 0; bit < FIELD_BITS; bit++) {
            window[bit] = (uint32_t)(syndromes[bit] >> 2 * (ERRORS - 1 - step));
        }
        add_product(gap, locator, window);
        reduce(gap, PRODUCT_BITS);
        for (size_t bit = 0; bit < FIELD_BITS; bit++) {
            gap[bit] = sum_of_lanes(gap[bit]);
            grows |= gap[bit];
        }
        add_product(updated, scale, locator);
        add_product(updated, gap, helper);
        reduce(updated, PRODUCT_BITS);

        grows &= ~ct_mask_negative(step - length);
        length ^= grows & (length ^ (2 * step + 1 - length));
        for (size_t bit = 0; bit < FIELD_BITS; bit++) {
            helper[bit] ^= grows & (helper[bit] ^ locator[bit]);
            helper[bit] = helper[bit] << 2 & LOCATOR_LANES;
            scale[bit] ^= grows & (scale[bit] ^ gap[bit]);
            locator[bit] = updated[bit];
        }
    }
}

/* Lane l tests the bits of byte l, from the top. From one bit to the next, term j gains the factor
 * alpha^j, which before the reduction is a move by j words. */
static void flip_roots(uint8_t *message, const uint32_t *locator) {
    uint32_t terms[ERRORS + 1][PRODUCT_BITS] = {{0}};

    for (size_t j = 0; j <= ERRORS; j++) {
        uint32_t coefficient[FIELD_BITS];
        for (size_t bit = 0; bit < FIELD_BITS; bit++) {
            coefficient[bit] = ct_mask_bit(locator[bit], j);
        }
        add_product(terms[j], coefficient, root_powers[j]);
        reduce(terms[j], PRODUCT_BITS);
    }
    for (size_t place = 0; place < 8; place++) {
        uint32_t value[7 * ERRORS + FIELD_BITS], nonzero = 0;

        memset(value, 0, (place * ERRORS + FIELD_BITS) * sizeof *value);
        for (size_t j = 0; j <= ERRORS; j++) {
            for (size_t bit = 0; bit < FIELD_BITS; bit++) {
                value[place * j + bit] ^= terms[j][bit];
            }
        }
        reduce(value, place * ERRORS + FIELD_BITS);
        for (size_t bit = 0; bit < FIELD_BITS; bit++) {
            nonzero |= value[bit];
        }
        for (size_t i = 0; i < LAC_MESSAGE_BYTES; i++, nonzero >>= 1) {
            message[i] ^= (uint8_t)((~nonzero & 1) << (7 - place));
        }
    }
}

void bch_decode(uint8_t *message, const uint8_t *codeword) {
    syndrome_lanes syndromes[FIELD_BITS];
    uint32_t locator[FIELD_BITS];

    find_syndromes(syndromes, codeword);
    find_locator(locator, syndromes);
    memcpy(message, codeword, LAC_MESSAGE_BYTES);
    flip_roots(message, locator);
}
