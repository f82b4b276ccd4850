/* Keccak-f[1600] of FIPS 202, on plain 64-bit lanes. Lane (x, y) is state[x + 5 * y]. */
#include "keccakf1600.h"

#include "symmetric_words.h"

#define ROUNDS 24

/* So that every rotation is constant. At -O0 that would only swell the frame. */
#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define INLINE SYMMETRIC_INLINE
#else
#define INLINE static inline
#endif

INLINE uint64_t rotate_left(uint64_t lane, unsigned int amount) {
    return lane << (amount & 63) | lane >> (-amount & 63);
}

INLINE uint64_t parity(const uint64_t *state, unsigned int x) {
    return state[x] ^ state[x + 5] ^ state[x + 10] ^ state[x + 15] ^ state[x + 20];
}

INLINE void chi(uint64_t *row, uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e) {
    row[0] = a ^ (~b & c);
    row[1] = b ^ (~c & d);
    row[2] = c ^ (~d & e);
    row[3] = d ^ (~e & a);
    row[4] = e ^ (~a & b);
}

/* Lane (x, y) after theta, and rotated by rho. */
#define MOVED(x, y, amount) rotate_left(in[(x) + 5 * (y)] ^ effect[x], amount)

/* Pi takes lane (x, y) of the result from lane (x + 3 y, x). */
static void run_round(uint64_t *out, const uint64_t *in, uint64_t constant) {
    const uint64_t p0 = parity(in, 0), p1 = parity(in, 1), p2 = parity(in, 2);
    const uint64_t p3 = parity(in, 3), p4 = parity(in, 4);
    const uint64_t effect[5] = {p4 ^ rotate_left(p1, 1), p0 ^ rotate_left(p2, 1),
                                p1 ^ rotate_left(p3, 1), p2 ^ rotate_left(p4, 1),
                                p3 ^ rotate_left(p0, 1)};

    chi(out + 0, MOVED(0, 0, 0), MOVED(1, 1, 44), MOVED(2, 2, 43), MOVED(3, 3, 21),
        MOVED(4, 4, 14));
    chi(out + 5, MOVED(3, 0, 28), MOVED(4, 1, 20), MOVED(0, 2, 3), MOVED(1, 3, 45),
        MOVED(2, 4, 61));
    chi(out + 10, MOVED(1, 0, 1), MOVED(2, 1, 6), MOVED(3, 2, 25), MOVED(4, 3, 8), MOVED(0, 4, 18));
    chi(out + 15, MOVED(4, 0, 27), MOVED(0, 1, 36), MOVED(1, 2, 10), MOVED(2, 3, 15),
        MOVED(3, 4, 56));
    chi(out + 20, MOVED(2, 0, 62), MOVED(3, 1, 55), MOVED(4, 2, 39), MOVED(0, 3, 41),
        MOVED(1, 4, 2));
    out[0] ^= constant;
}

void KeccakF1600_StatePermute(uint64_t *state) {
    static const uint64_t constants[ROUNDS] = {
        0x0000000000000001, 0x0000000000008082, 0x800000000000808a, 0x8000000080008000,
        0x000000000000808b, 0x0000000080000001, 0x8000000080008081, 0x8000000000008009,
        0x000000000000008a, 0x0000000000000088, 0x0000000080008009, 0x000000008000000a,
        0x000000008000808b, 0x800000000000008b, 0x8000000000008089, 0x8000000000008003,
        0x8000000000008002, 0x8000000000000080, 0x000000000000800a, 0x800000008000000a,
        0x8000000080008081, 0x8000000000008080, 0x0000000080000001, 0x8000000080008008};
    uint64_t other[KECCAK_LANES];

    for (unsigned int round = 0; round < ROUNDS; round += 2) {
        run_round(other, state, constants[round]);
        run_round(state, other, constants[round + 1]);
    }
}

/* Both go by whole lanes where they can. No shift is wider than 32 bits, which may be a call. */
void KeccakF1600_StateXORBytes(uint64_t *state, const uint8_t *in, unsigned int offset,
                               unsigned int length) {
    const unsigned int end = offset + length;

    while (offset < end) {
        if (offset % 8 == 0 && end - offset >= 8) {
            state[offset / 8] ^= (uint64_t)load_le32(in + 4) << 32 | load_le32(in);
            in += 8, offset += 8;
        } else {
            const uint32_t half = (uint32_t)*in++ << 8 * (offset % 4);
            state[offset / 8] ^= offset % 8 < 4 ? half : (uint64_t)half << 32;
            offset++;
        }
    }
}

void KeccakF1600_StateExtractBytes(const uint64_t *state, uint8_t *out, unsigned int offset,
                                   unsigned int length) {
    const unsigned int end = offset + length;

    while (offset < end) {
        const uint32_t low = (uint32_t)state[offset / 8],
                       high = (uint32_t)(state[offset / 8] >> 32);
        if (offset % 8 == 0 && end - offset >= 8) {
            store_le32(out, low);
            store_le32(out + 4, high);
            out += 8, offset += 8;
        } else {
            *out++ = (uint8_t)((offset % 8 < 4 ? low : high) >> 8 * (offset % 4));
            offset++;
        }
    }
}
