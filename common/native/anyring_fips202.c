/* In a scheme of ours, the API wipes once for all its hashes. These libraries leave it to the
 * hashing, and do not expect a state to be in the FPU's registers. */
#include "anyring_fips202.h"

#include <string.h>

#include "wipe.h"

#define BACKEND_M4_FRAME_BYTES 384 /* of the sponge and the permutation */

void anyring_wiping_shake256(uint8_t *out, size_t outlen, const uint8_t *in, size_t inlen) {
    RUN_AND_WIPE(shake256(out, outlen, in, inlen), sizeof(keccak_block_sponge));
}

void anyring_wiping_sha3_256(uint8_t *out, const uint8_t *in, size_t inlen) {
    RUN_AND_WIPE(sha3_256(out, in, inlen), sizeof(keccak_block_sponge));
}

void anyring_wiping_sha3_512(uint8_t *out, const uint8_t *in, size_t inlen) {
    RUN_AND_WIPE(sha3_512(out, in, inlen), sizeof(keccak_block_sponge));
}

/* The function that releases a context has also used it, so the hashing's frames lay just below. */
void anyring_wiping_release(void *context, size_t bytes) {
    RUN_AND_WIPE(memset(context, 0, bytes), 0);
    __asm__ volatile("" : : "r"(context) : "memory"); /* or the zeros would be dead stores */
}
