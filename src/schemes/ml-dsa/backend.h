/* The steps of ML-DSA that a back end provides. Byte arrays may have any alignment. The algorithms
 * are those of FIPS 204. */
#ifndef BACKEND_H
#define BACKEND_H

#include "layout.h" /* the back end's stack use */
#include "message.h"
#include "sizes.h"
#include "t_output.h"

/* ExpandS (algorithm 33), from a seed of DIGEST_BYTES: s1 and then s2, packed as in sk. Which
 * nibbles it rejects is public. */
#define sample_secrets NAMESPACE(sample_secrets)
CT_NOINLINE void sample_secrets(uint8_t *packed, const uint8_t *seed);

/* Lines 3 to 6 of ML-DSA.KeyGen_internal (algorithm 6): puts each row of A s1 + s2 in turn, rounded
 * and packed. It reads only the matrix seed, s1 and s2, which are in range. */
#define derive_t NAMESPACE(derive_t)
CT_NOINLINE void derive_t(t_output *out, const uint8_t *sk);

/* The loop of ML-DSA.Sign_internal (algorithm 7), for a key whose s1 and s2 are in range. Returns
 * non-zero after MOST_ATTEMPTS. The signature may be its scratch. */
#define sign_attempts NAMESPACE(sign_attempts)
CT_NOINLINE int sign_attempts(uint8_t *signature, const uint8_t *mu, const uint8_t *mask_seed,
                              const uint8_t *sk);

/* Lines 5 to 12 of ML-DSA.Verify_internal (algorithm 8), for hints that are well formed: the hash
 * that the signature should start with. Returns non-zero instead if z is out of range. Writes the
 * challenge last, since it may lie on top of mu. */
#define recover_challenge NAMESPACE(recover_challenge)
CT_NOINLINE int recover_challenge(uint8_t *challenge, const uint8_t *signature, mu_job *mu,
                                  const uint8_t *pk);

#endif
