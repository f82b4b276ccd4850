/* QEMU's boards have no SHA-2 engine, so this slow software plays its part. On a chip, this file
 * is one call of the vendor's driver. */
#include <string.h>

#include "board.h"

static const uint32_t constants[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

static uint32_t rotate(uint32_t word, int amount) {
    return word >> amount | word << (32 - amount);
}

static void compress(uint32_t *state, const uint8_t *block) {
    uint32_t w[16], v[8];

    memcpy(v, state, sizeof v);
    for (int t = 0; t < 64; t++) {
        if (t < 16) {
            const uint8_t *bytes = &block[4 * t];
            w[t] = (uint32_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
        } else {
            uint32_t far = w[(t - 15) % 16], near = w[(t - 2) % 16];
            w[t % 16] += (rotate(far, 7) ^ rotate(far, 18) ^ far >> 3) + w[(t - 7) % 16] +
                         (rotate(near, 17) ^ rotate(near, 19) ^ near >> 10);
        }
        uint32_t a = v[0], e = v[4];
        uint32_t first = v[7] + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) +
                         ((e & v[5]) ^ (~e & v[6])) + constants[t] + w[t % 16];
        uint32_t second = (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) +
                          ((a & v[1]) ^ (a & v[2]) ^ (v[1] & v[2]));
        v[7] = v[6], v[6] = v[5], v[5] = e, v[4] = v[3] + first;
        v[3] = v[2], v[2] = v[1], v[1] = a, v[0] = first + second;
    }
    for (int i = 0; i < 8; i++) {
        state[i] += v[i];
    }
}

void engine_sha256(uint8_t *digest, const uint8_t *data, size_t length) {
    uint32_t state[8] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                         0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
    uint8_t tail[128] = {0};
    const size_t rest = length % 64, tail_bytes = rest < 56 ? 64 : 128;
    uint64_t bits = (uint64_t)length * 8;

    for (size_t done = 0; done < length - rest; done += 64) {
        compress(state, data + done);
    }
    memcpy(tail, data + length - rest, rest);
    tail[rest] = 0x80;
    for (size_t i = tail_bytes - 1; bits != 0; i--, bits >>= 8) {
        tail[i] = (uint8_t)bits;
    }
    for (size_t done = 0; done < tail_bytes; done += 64) {
        compress(state, tail + done);
    }
    for (int i = 0; i < 32; i++) {
        digest[i] = (uint8_t)(state[i / 4] >> (24 - 8 * (i % 4)));
    }
}
