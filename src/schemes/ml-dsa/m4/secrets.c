/* The secret vectors of a new key, a block of the stream at a time. */
#include "backend.h"

#include "numbered.h"

#define NIBBLES 8 /* in a word */
#define EACH_BYTE(value) (UINT32_C(0x01010101) * (value))

/* CoeffFromHalfByte (algorithm 15), but for the reduction modulo 5. Each nibble is stored, and kept
 * by moving on. */
static inline uint8_t *offer_word(uint8_t *next, uint32_t word) {
#pragma GCC unroll 8
    for (unsigned k = 0; k < NIBBLES; k++) {
        uint32_t nibble = word >> 4 * k & 15, accepted = (nibble - (ML_ETA == 2 ? 15 : 9)) >> 31;
        ct_declassify(&accepted, sizeof accepted); /* it tells nothing of an accepted value */
        *next = (uint8_t)nibble;
        next += accepted;
    }
    return next;
}

/* From four accepted nibbles, a byte each, to their four fields of sk. 13 / 64 is near enough to 1
 * / 5. */
static inline uint32_t four_fields(uint32_t nibbles) {
    if (ML_ETA == 2) {
        nibbles -= 5 * (13 * nibbles >> 6 & EACH_BYTE(3));
    }
    uint32_t pairs = (nibbles | nibbles >> (8 - ETA_BITS)) & 0x00FF00FF;
    return (pairs & 0xFF) | pairs >> (16 - 2 * ETA_BITS);
}

/* RejBoundedPoly (algorithm 31). */
static void sample_secret(uint8_t *packed, const uint8_t *seed, size_t number) {
    uint32_t block[SHAKE256_RATE / 4], accepted[(ML_N + NIBBLES) / 4];
    uint8_t *next = (uint8_t *)accepted, *const end = next + ML_N;
    shake256ctx xof;

    numbered((uint8_t *)block, seed, DIGEST_BYTES, number);
    shake256_absorb(&xof, (uint8_t *)block, DIGEST_BYTES + 2);
    while (next < end) {
        shake256_squeezeblocks((uint8_t *)block, 1, &xof);
#pragma GCC unroll 1
        for (size_t i = 0; i < SHAKE256_RATE / 4 && next < end; i++) {
            next = offer_word(next, block[i]);
        }
    }
    shake256_ctx_release(&xof);
    for (size_t i = 0; i < ML_N / 4; i += 2, packed += ETA_BITS) {
        uint32_t fields = four_fields(accepted[i]) | four_fields(accepted[i + 1]) << 4 * ETA_BITS;
        memcpy(packed, &fields, ETA_BITS); /* this core is little-endian */
    }
}

void sample_secrets(uint8_t *packed, const uint8_t *seed) {
    for (size_t i = 0; i < ML_L + ML_K; i++) {
        sample_secret(packed + i * POLY_BYTES(ETA_BITS), seed, i);
    }
}
