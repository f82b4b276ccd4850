/* The BCH code, with no branch or address that depends on the data. The top bit of a codeword's
 * first byte is its highest coefficient. A 16-bit lane holds a field element in its top bits. */
#include <string.h>

#include "backend.h"
#include "bch_tables.h"

#define ERRORS LAC_CORRECTABLE_ERRORS
#define MESSAGE_LIMBS (LAC_MESSAGE_BYTES / 8)
#define SYNDROME_VECTORS (SYNDROME_LANES / LANES)
#define LOCATOR_VECTORS (ERRORS / LANES + 1)
#define ONE (1 << (16 - FIELD_BITS))

/* The carry-less product of MESSAGE_LIMBS and `count` limbs, from limb `first` up to `end`. */
INLINE void carryless(uint64_t *out, const uint64_t *a, const uint64_t *b, size_t count,
                      size_t first, size_t end) {
    uint64_t carry = 0;
    UNROLLED for (size_t k = first - (first > 0); k < end; k++) {
        __m128i sum = _mm_setzero_si128();
        UNROLLED for (size_t i = 0; i < MESSAGE_LIMBS; i++) {
            if (k - i < count) {
                sum ^= _mm_clmulepi64_si128(_mm_cvtsi64_si128((long long)a[i]),
                                            _mm_cvtsi64_si128((long long)b[k - i]), 0);
            }
        }
        if (k >= first) {
            out[k - first] = (uint64_t)_mm_cvtsi128_si64(sum) ^ carry;
        }
        carry = (uint64_t)_mm_extract_epi64(sum, 1);
    }
}

/* Barrett's method, which is exact for polynomials: the quotient, then its multiple's low part. */
void bch_parity(uint8_t *parity, const uint8_t *message) {
    uint64_t limbs[MESSAGE_LIMBS], quotient[MESSAGE_LIMBS], rest[PARITY_LIMBS], bytes[PARITY_LIMBS];

    for (size_t i = 0; i < MESSAGE_LIMBS; i++) {
        memcpy(&limbs[i], message + 8 * (MESSAGE_LIMBS - 1 - i), 8);
        limbs[i] = __builtin_bswap64(limbs[i]);
    }
    carryless(quotient, limbs, generator_reciprocal, MESSAGE_LIMBS, MESSAGE_LIMBS,
              (size_t)2 * MESSAGE_LIMBS);
    for (size_t i = 0; i < MESSAGE_LIMBS; i++) {
        quotient[i] ^= limbs[i];
    }
    carryless(rest, quotient, generator, PARITY_LIMBS, 0, PARITY_LIMBS);
    for (size_t i = 0; i < PARITY_LIMBS; i++) {
        bytes[i] = __builtin_bswap64(rest[PARITY_LIMBS - 1 - i]);
    }
    memcpy(parity, bytes, LAC_PARITY_BYTES);
}

INLINE vector top_bit_mask(vector v) {
    return _mm256_srai_epi16(v, 15);
}

INLINE vector doubled(vector v) {
    return _mm256_add_epi16(v, v);
}

/* Lane l gets syndrome 2 t - 1 - l, from the codeword's remainder by the generator. */
static void find_syndromes(uint16_t *syndromes, const uint8_t *codeword) {
    uint8_t parity[LAC_PARITY_BYTES];
    vector sums[SYNDROME_VECTORS] = {{0}};

    bch_parity(parity, codeword);
    for (size_t i = 0; i < LAC_PARITY_BYTES; i++) {
        vector bits = splat8(parity[i] ^ codeword[LAC_MESSAGE_BYTES + i]);
        UNROLLED for (size_t j = 0; j < 8; j++, bits = doubled(bits)) {
            size_t power = PARITY_BITS - 1 - 8 * i - j;
            UNROLLED for (size_t v = 0; v < SYNDROME_VECTORS && power < PARITY_BITS; v++) {
                sums[v] ^= top_bit_mask(bits) & load(syndrome_powers[power] + LANES * v);
            }
        }
    }
    memcpy(syndromes, sums, sizeof sums);
}

/* a b + c d in each lane, by Horner's rule on the bits of a and c. */
INLINE vector sum_of_products(vector a, vector b, vector c, vector d) {
    const vector polynomial = splat16(LAC_FIELD_POLYNOMIAL * ONE & 0xFFFF);
    vector sum = _mm256_setzero_si256();

    UNROLLED for (int bit = 0; bit < FIELD_BITS; bit++, a = doubled(a), c = doubled(c)) {
        vector terms = (top_bit_mask(a) & b) ^ (top_bit_mask(c) & d);
        sum = (doubled(sum) ^ terms) ^ (top_bit_mask(sum) & polynomial);
    }
    return sum;
}

/* The sum of all lanes, in every lane. */
INLINE vector sum_of_lanes(vector v) {
    v ^= _mm256_permute2x128_si256(v, v, 1);
    v ^= _mm256_alignr_epi8(v, v, 8);
    v ^= _mm256_alignr_epi8(v, v, 4);
    return v ^ _mm256_alignr_epi8(v, v, 2);
}

/* Berlekamp-Massey for binary codes, without inversions. Lane j gets the coefficient of x^j.
 * `syndromes` ends in zeros, so that a step's window may start anywhere. */
static void find_locator(uint16_t *out, const uint16_t *syndromes) {
    const vector zero = _mm256_setzero_si256();
    const vector last_lanes = _mm256_cmpgt_epi16(splat16(ERRORS % LANES + 1), lane_numbers());
    vector locator[2] = {{ONE}}, helper[2] = {{(long long)ONE << 16}};
    vector scale = splat16(ONE), length = zero;

    for (int step = 0; step < ERRORS; step++) {
        const uint16_t *window = syndromes + 2 * (size_t)(ERRORS - 1 - step);
        vector upper = LOCATOR_VECTORS > 1 ? load(window + LANES) : zero;
        vector gap = sum_of_lanes(sum_of_products(load(window), locator[0], upper, locator[1]));
        vector stays = _mm256_cmpeq_epi16(gap, zero) | _mm256_cmpgt_epi16(length, splat16(step));
        vector below = zero;

        UNROLLED for (size_t v = 0; v < LOCATOR_VECTORS; v++) {
            vector chosen = blend(locator[v], helper[v], stays);
            locator[v] = sum_of_products(scale, locator[v], gap, helper[v]);
            helper[v] =
                _mm256_alignr_epi8(chosen, _mm256_permute2x128_si256(below, chosen, 0x21), 12);
            below = chosen;
        }
        helper[LOCATOR_VECTORS - 1] &= last_lanes;
        scale = blend(gap, scale, stays);
        length = blend(_mm256_sub_epi16(splat16(2 * step + 1), length), length, stays);
    }
    memcpy(out, locator, sizeof locator);
}

/* Evaluates the locator at all the message's points at once, bitsliced. A bit is set at a root. */
static vector find_roots(const uint16_t *locator) {
    vector value[2 * FIELD_BITS - 1], factor[FIELD_BITS] = {{0}};
    vector nonzero = _mm256_setzero_si256();

    ROLLED for (size_t j = ERRORS + 1; j-- > 0;) {
        const uint64_t (*points)[4] = opaque(root_points);
        vector coefficient = splat16(locator[j]);
        UNROLLED for (size_t k = 2 * FIELD_BITS - 1; k-- > 0;) {
            value[k] = _mm256_setzero_si256();
            if (k < FIELD_BITS) {
                value[k] = top_bit_mask(coefficient);
                coefficient = doubled(coefficient);
            }
            UNROLLED for (size_t i = 0; i < FIELD_BITS; i++) {
                if (k - i < FIELD_BITS) {
                    value[k] ^= factor[i] & load(points[k - i]);
                }
            }
        }
        UNROLLED for (size_t k = FIELD_BITS - 1; k-- > 0;) {
            UNROLLED for (size_t bit = 0; bit < FIELD_BITS; bit++) {
                if (LAC_FIELD_POLYNOMIAL >> bit & 1) {
                    value[k + bit] ^= value[k + FIELD_BITS];
                }
            }
        }
        UNROLLED for (size_t bit = 0; bit < FIELD_BITS; bit++) {
            factor[bit] = value[bit];
        }
    }
    UNROLLED for (size_t bit = 0; bit < FIELD_BITS; bit++) {
        nonzero |= factor[bit];
    }
    return ~nonzero;
}

void bch_decode(uint8_t *message, const uint8_t *codeword) {
    uint16_t syndromes[SYNDROME_LANES + 2 * LANES] = {0}, locator[2 * LANES];
    uint8_t errors[VECTOR_SIZE];

    find_syndromes(syndromes, codeword);
    find_locator(locator, syndromes);
    store(errors, find_roots(locator));
    for (size_t i = 0; i < LAC_MESSAGE_BYTES; i++) {
        message[i] = codeword[i] ^ errors[i];
    }
}
