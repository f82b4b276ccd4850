/* libanyring. The library keeps no state, so any thread may call anything.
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
    const char *implementation; /* "avx2", "neon" or "ref" */
    size_t public_key_bytes, secret_key_bytes, ciphertext_bytes, shared_secret_bytes;

    /* These two return 0, or non-zero with their outputs zeroed if the operating system gives no
     * randomness, or if ML-KEM finds the key malformed. Buffers may have any alignment. */
    int (*keypair)(uint8_t *pk, uint8_t *sk);
    int (*encapsulate)(uint8_t *ct, uint8_t *ss, const uint8_t *pk);

    /* Returns 0, unless ML-KEM finds the key malformed. A forged ciphertext gives a secret that the
     * sender does not know. */
    int (*decapsulate)(uint8_t *ss, const uint8_t *ct, const uint8_t *sk);
} anyring_kem;

/* The same for a signature scheme. Each function returns 0 on success. */
typedef struct anyring_signature {
    const char *name; /* such as "ml-dsa-65" */
    const char *implementation;
    size_t public_key_bytes, secret_key_bytes, signature_bytes;

    int (*keypair)(uint8_t *pk, uint8_t *sk);

    /* The context has at most 255 bytes, and may be NULL if it has none. */
    int (*sign)(uint8_t *signature, size_t *signature_length, const uint8_t *message,
                size_t message_length, const uint8_t *context, size_t context_length,
                const uint8_t *sk);
    int (*verify)(const uint8_t *signature, size_t signature_length, const uint8_t *message,
                  size_t message_length, const uint8_t *context, size_t context_length,
                  const uint8_t *pk);
} anyring_signature;

/* Given "saber", the fastest implementation that this CPU runs. Given "saber/ref", that one.
 * NULL if there is none. */
const anyring_kem *anyring_kem_find(const char *name);
const anyring_signature *anyring_signature_find(const char *name);

/* The fastest implementation of each scheme in turn, from index 0, and then NULL. */
const anyring_kem *anyring_kem_at(size_t index);
const anyring_signature *anyring_signature_at(size_t index);

#ifdef __cplusplus
}
#endif

#endif
