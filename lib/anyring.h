/* libanyring: Saber, NTRU and LAC. The library keeps no state, so any thread may call anything.
 * SPDX-License-Identifier: MIT-0 OR Apache-2.0 */
#ifndef ANYRING_H
#define ANYRING_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One implementation of one parameter set. Later versions may add members at the end. */
typedef struct anyring_kem {
    const char *name;           /* such as "saber" */
    const char *implementation; /* "avx2" or "ref" */
    size_t public_key_bytes, secret_key_bytes, ciphertext_bytes, shared_secret_bytes;

    /* These two return 0, or non-zero with their outputs zeroed if the operating system gives no
     * randomness. Buffers may have any alignment. */
    int (*keypair)(uint8_t *pk, uint8_t *sk);
    int (*encapsulate)(uint8_t *ct, uint8_t *ss, const uint8_t *pk);

    /* Returns 0. A forged ciphertext gives a secret that the sender does not know. */
    int (*decapsulate)(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);
} anyring_kem;

/* Given "saber", the fastest implementation that this CPU runs. Given "saber/ref", that one.
 * NULL if there is none. */
const anyring_kem *anyring_kem_find(const char *name);

/* The fastest implementation of each scheme in turn, from index 0, and then NULL. */
const anyring_kem *anyring_kem_at(size_t index);

#ifdef __cplusplus
}
#endif

#endif
