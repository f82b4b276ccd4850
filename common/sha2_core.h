/* What a back end supplies of SHA-256. */
#ifndef SHA2_CORE_H
#define SHA2_CORE_H

#include <stdint.h>

#include "symmetric.h"

#define SHA256_BLOCK_BYTES 64
#define SHA256_ROUNDS 64

#define sha256_round_constants SYMMETRIC_NAMESPACE(sha256_round_constants)
#define sha256_compress SYMMETRIC_NAMESPACE(sha256_compress)

extern const uint32_t sha256_round_constants[SHA256_ROUNDS];

/* Mixes one block, of any alignment, into the eight words of `state`. */
void sha256_compress(uint32_t *state, const uint8_t *block);

#endif
