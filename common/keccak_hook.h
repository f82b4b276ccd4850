/* The chip's own Keccak, in place of ours. Supply these three functions, and compile the sources
 * and every file that includes their headers with two macros:
 *
 *     ANYRING_KECCAK_HOOK
 *     ANYRING_KECCAK_HOOK_STACKBYTES, the most stack that one of them takes, with all that it calls
 *
 * Each operation then wipes that much more stack, and each STACKBYTES grows by it. The states hold
 * secrets. Your code must take the same time for any, and clear its static buffers and the chip's
 * registers itself.
 *
 * A state is 200 bytes, laid out as you like, but for two rules. All zeros are the zero state. And
 * all of it is in those bytes when a function returns, since several are in use at once, and they
 * are copied. */
#ifndef ANYRING_KECCAK_HOOK_H
#define ANYRING_KECCAK_HOOK_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Inlined by link-time optimisation, a hook's buffer could lie in several frames at once. */
#if defined(__GNUC__)
#define ANYRING_HOOK __attribute__((noinline))
#else
#define ANYRING_HOOK
#endif

/* Keccak-f[1600], with its 24 rounds. */
ANYRING_HOOK void anyring_KeccakF1600_StatePermute(uint64_t *state);

/* The offset counts bytes of the state in the order of FIPS 202, and offset + length <= 200. The
 * length may be zero, and the bytes may have any alignment. */
ANYRING_HOOK void anyring_KeccakF1600_StateXORBytes(uint64_t *state, const uint8_t *in,
                                                    unsigned int offset, unsigned int length);
ANYRING_HOOK void anyring_KeccakF1600_StateExtractBytes(const uint64_t *state, uint8_t *out,
                                                        unsigned int offset, unsigned int length);

#ifdef __cplusplus
}
#endif

#endif
