/* The compression function of SHA-256, with the SHA extensions. Their instruction for two rounds
 * takes the state in two vectors: from the highest lane down, a b e f and c d g h. */
#include "sha2_core.h"

#include "sha2_choice.h"

#if defined(SHA2_INSTRUCTIONS)

#include <immintrin.h>
#include <stddef.h>

#define REVERSED 0x1B

static inline __m128i load(const void *in) {
    return _mm_loadu_si128((const __m128i *)in);
}

void sha256_compress(uint32_t *state, const uint8_t *block) {
    const __m128i big_endian = _mm_set_epi64x(0x0C0D0E0F08090A0B, 0x0405060700010203);
    const __m128i abcd = load(state), efgh = load(state + 4);
    __m128i abef = _mm_shuffle_epi32(_mm_unpacklo_epi64(abcd, efgh), REVERSED);
    __m128i cdgh = _mm_shuffle_epi32(_mm_unpackhi_epi64(abcd, efgh), REVERSED);
    __m128i w[4];

    for (size_t i = 0; i < 4; i++) {
        w[i] = _mm_shuffle_epi8(load(block + 16 * i), big_endian);
    }
#pragma GCC unroll 16
    for (size_t i = 0; i < SHA256_ROUNDS / 4; i++) {
        const __m128i inputs = _mm_add_epi32(w[i % 4], load(sha256_round_constants + 4 * i));
        const __m128i w9 = _mm_alignr_epi8(w[(i + 3) % 4], w[(i + 2) % 4], 4);
        cdgh = _mm_sha256rnds2_epu32(cdgh, abef, inputs); /* the two vectors trade places */
        abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_unpackhi_epi64(inputs, inputs));
        w[i % 4] = _mm_add_epi32(_mm_sha256msg1_epu32(w[i % 4], w[(i + 1) % 4]), w9);
        w[i % 4] = _mm_sha256msg2_epu32(w[i % 4], w[(i + 3) % 4]);
    }
    abef = _mm_shuffle_epi32(abef, REVERSED);
    cdgh = _mm_shuffle_epi32(cdgh, REVERSED);
    _mm_storeu_si128((__m128i *)state, _mm_add_epi32(abcd, _mm_unpacklo_epi64(abef, cdgh)));
    _mm_storeu_si128((__m128i *)state + 1, _mm_add_epi32(efgh, _mm_unpackhi_epi64(abef, cdgh)));
}

#endif
