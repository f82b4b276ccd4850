/* The Keccak-f[1600] permutation. Each back end chooses the layout of the state, so reach it only
 * through these functions. In every layout, 200 zero bytes are the zero state. */
#ifndef KECCAKF1600_H
#define KECCAKF1600_H

#include <stdint.h>

#include "symmetric.h"

#ifdef __cplusplus
extern "C" {
#endif

#define KECCAK_LANES 25

/* The suffix that separates the domains, with the first bit of the padding. */
#define SHAKE_SUFFIX 0x1F
#define SHA3_SUFFIX 0x06

#define KeccakF1600_StatePermute SYMMETRIC_NAMESPACE(KeccakF1600_StatePermute)
#define KeccakF1600_StateXORBytes SYMMETRIC_NAMESPACE(KeccakF1600_StateXORBytes)
#define KeccakF1600_StateExtractBytes SYMMETRIC_NAMESPACE(KeccakF1600_StateExtractBytes)

void KeccakF1600_StatePermute(uint64_t *state);

/* Both need offset + length <= 200. The bytes may have any alignment. */
void KeccakF1600_StateXORBytes(uint64_t *state, const uint8_t *in, unsigned int offset,
                               unsigned int length);
void KeccakF1600_StateExtractBytes(const uint64_t *state, uint8_t *out, unsigned int offset,
                                   unsigned int length);

#ifdef __cplusplus
}
#endif

#endif
