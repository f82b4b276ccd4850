/* Keccak-f[1600] as FIPS 202 gives it. Lane (x, y) is state[x + 5 * y]. */
#include "keccakf1600.h"

#define ROUNDS 24

static uint64_t rotate_left(uint64_t lane, unsigned int amount) {
    return lane << (amount & 63) | lane >> (-amount & 63);
}

static void theta(uint64_t *state) {
    uint64_t parity[5];
    for (unsigned int x = 0; x < 5; x++) {
        parity[x] = state[x] ^ state[x + 5] ^ state[x + 10] ^ state[x + 15] ^ state[x + 20];
    }
    for (unsigned int x = 0; x < 5; x++) {
        uint64_t effect = parity[x == 0 ? 4 : x - 1] ^ rotate_left(parity[x == 4 ? 0 : x + 1], 1);
        for (unsigned int lane = x; lane < KECCAK_LANES; lane += 5) {
            state[lane] ^= effect;
        }
    }
}

/* Pi moves every lane but the first along one cycle. Rho rotates the t-th by t (t + 1) / 2. */
static void rho_pi(uint64_t *state) {
    static const uint8_t cycle[KECCAK_LANES - 1] = {10, 7,  11, 17, 18, 3, 5,  16, 8,  21, 24, 4,
                                                    15, 23, 19, 13, 12, 2, 20, 14, 22, 9,  6,  1};
    uint64_t moving = state[1];
    for (unsigned int t = 1; t < KECCAK_LANES; t++) {
        uint64_t displaced = state[cycle[t - 1]];
        state[cycle[t - 1]] = rotate_left(moving, t * (t + 1) >> 1);
        moving = displaced;
    }
}

static void chi(uint64_t *state) {
    for (uint64_t *row = state; row < state + KECCAK_LANES; row += 5) {
        uint64_t first = row[0];
        uint64_t second = row[1];
        row[0] ^= ~row[1] & row[2];
        row[1] ^= ~row[2] & row[3];
        row[2] ^= ~row[3] & row[4];
        row[3] ^= ~row[4] & first;
        row[4] ^= ~first & second;
    }
}

/* The next seven bits of the shift register go to the positions 2^j - 1. */
static void iota(uint64_t *state, unsigned int *shift_register) {
    for (unsigned int j = 0; j < 7; j++) {
        state[0] ^= (uint64_t)(*shift_register & 1) << ((1U << j) - 1);
        *shift_register = *shift_register << 1 ^ (*shift_register >> 7) * 0x171;
    }
}

void KeccakF1600_StatePermute(uint64_t *state) {
    unsigned int shift_register = 1;
    for (unsigned int round = 0; round < ROUNDS; round++) {
        theta(state);
        rho_pi(state);
        chi(state);
        iota(state, &shift_register);
    }
}

void KeccakF1600_StateXORBytes(uint64_t *state, const uint8_t *in, unsigned int offset,
                               unsigned int length) {
    for (unsigned int i = offset; i < offset + length; i++) {
        state[i >> 3] ^= (uint64_t)*in++ << 8 * (i & 7);
    }
}

void KeccakF1600_StateExtractBytes(const uint64_t *state, uint8_t *out, unsigned int offset,
                                   unsigned int length) {
    for (unsigned int i = offset; i < offset + length; i++) {
        *out++ = (uint8_t)(state[i >> 3] >> 8 * (i & 7));
    }
}
