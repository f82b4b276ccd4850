/* The compression function of SHA-256, with Armv8's instructions for it. */
#include "sha2_core.h"

#include "sha2_choice.h"

#if defined(SHA2_INSTRUCTIONS)

#include <arm_neon.h>
#include <stddef.h>

void sha256_compress(uint32_t *state, const uint8_t *block) {
    uint32x4_t abcd = vld1q_u32(state), efgh = vld1q_u32(state + 4), w[4];

    for (size_t i = 0; i < 4; i++) {
        w[i] = vreinterpretq_u32_u8(vrev32q_u8(vld1q_u8(block + 16 * i)));
    }
#pragma GCC unroll 16
    for (size_t i = 0; i < SHA256_ROUNDS / 4; i++) {
        const uint32x4_t inputs = w[i % 4] + vld1q_u32(sha256_round_constants + 4 * i);
        const uint32x4_t next_abcd = vsha256hq_u32(abcd, efgh, inputs);
        efgh = vsha256h2q_u32(efgh, abcd, inputs);
        abcd = next_abcd;
        w[i % 4] = vsha256su0q_u32(w[i % 4], w[(i + 1) % 4]);
        w[i % 4] = vsha256su1q_u32(w[i % 4], w[(i + 2) % 4], w[(i + 3) % 4]);
    }
    vst1q_u32(state, vld1q_u32(state) + abcd);
    vst1q_u32(state + 4, vld1q_u32(state + 4) + efgh);
}

#endif
