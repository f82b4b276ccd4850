/* Bytes into and out of the bit-interleaved state. The assembly moves whole lanes. */
#include "keccakf1600.h"

#define LANE_BYTES 8

#define keccak_xor_lanes SYMMETRIC_NAMESPACE(keccak_xor_lanes)
#define keccak_extract_lanes SYMMETRIC_NAMESPACE(keccak_extract_lanes)
void keccak_xor_lanes(uint64_t *lanes, const uint8_t *in, unsigned int count);
void keccak_extract_lanes(const uint64_t *lanes, uint8_t *out, unsigned int count);

/* Bits 0, 2, 4 and 6 of a byte, side by side. */
static uint32_t even_bits(uint32_t byte) {
    uint32_t pairs = (byte & 0x11) | (byte >> 1 & 0x22);
    return (pairs | pairs >> 2) & 0x0F;
}

static void xor_byte(uint64_t *state, uint32_t byte, unsigned int offset) {
    unsigned int shift = 4 * (offset % LANE_BYTES);
    state[offset / LANE_BYTES] ^= (uint64_t)(even_bits(byte >> 1) << shift) << 32 | even_bits(byte)
                                                                                        << shift;
}

static uint8_t extract_byte(const uint64_t *state, unsigned int offset) {
    uint8_t lane[LANE_BYTES];
    keccak_extract_lanes(state + offset / LANE_BYTES, lane, 1);
    return lane[offset % LANE_BYTES];
}

/* Out of line, so that whole lanes pay for no frame. */
__attribute__((noinline)) static void xor_ragged(uint64_t *state, const uint8_t *in,
                                                 unsigned int offset, unsigned int length) {
    for (; length > 0 && offset % LANE_BYTES != 0; length--) {
        xor_byte(state, *in++, offset++);
    }
    for (; length % LANE_BYTES != 0; length--) {
        xor_byte(state, in[length - 1], offset + length - 1);
    }
    if (length > 0) {
        keccak_xor_lanes(state + offset / LANE_BYTES, in, length / LANE_BYTES);
    }
}

__attribute__((noinline)) static void extract_ragged(const uint64_t *state, uint8_t *out,
                                                     unsigned int offset, unsigned int length) {
    for (; length > 0 && offset % LANE_BYTES != 0; length--) {
        *out++ = extract_byte(state, offset++);
    }
    for (; length % LANE_BYTES != 0; length--) {
        out[length - 1] = extract_byte(state, offset + length - 1);
    }
    if (length > 0) {
        keccak_extract_lanes(state + offset / LANE_BYTES, out, length / LANE_BYTES);
    }
}

void KeccakF1600_StateXORBytes(uint64_t *state, const uint8_t *in, unsigned int offset,
                               unsigned int length) {
    if (length == 0 || (offset | length) % LANE_BYTES != 0) {
        xor_ragged(state, in, offset, length);
    } else {
        keccak_xor_lanes(state + offset / LANE_BYTES, in, length / LANE_BYTES);
    }
}

void KeccakF1600_StateExtractBytes(const uint64_t *state, uint8_t *out, unsigned int offset,
                                   unsigned int length) {
    if (length == 0 || (offset | length) % LANE_BYTES != 0) {
        extract_ragged(state, out, offset, length);
    } else {
        keccak_extract_lanes(state + offset / LANE_BYTES, out, length / LANE_BYTES);
    }
}
