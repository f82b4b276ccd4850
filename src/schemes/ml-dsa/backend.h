/* The steps of ML-DSA that a back end provides. Byte arrays may have any alignment. The algorithms
 * are those of FIPS 204.
 *
 * The vector back ends share one set of them, on a few steps for each instruction set. */
#ifndef BACKEND_H
#define BACKEND_H

#include "layout.h" /* KEPT_SECRETS, SIGNING_KEEPS_KEY, and the back end's stack use */
#include "message.h"
#include "sizes.h"
#include "t_output.h"

/* Each coefficient is in [0, q), and in the order of the back end's transform. */
typedef struct {
    poly rows[ML_K][ML_L];
} expanded_matrix;

/* What verification needs of a public key, and what signing needs of a secret one besides its
 * bytes. The back end chooses the form of the transformed vectors. */
typedef struct {
    expanded_matrix matrix;
    poly t1[ML_K];
} kept_pk;

typedef struct {
    expanded_matrix matrix;
    poly secrets[KEPT_SECRETS];
} kept_sk;

/* ExpandS (algorithm 33), from a seed of DIGEST_BYTES: s1 and then s2, packed as in sk. Which
 * nibbles it rejects is public. */
#define sample_secrets NAMESPACE(sample_secrets)
CT_NOINLINE void sample_secrets(uint8_t *packed, const uint8_t *seed);

/* ExpandA (algorithm 32). */
#define expand_matrix NAMESPACE(expand_matrix)
CT_NOINLINE void expand_matrix(expanded_matrix *out, const uint8_t *seed);

#define transform_t1 NAMESPACE(transform_t1)
CT_NOINLINE void transform_t1(poly *out, const uint8_t *pk);

/* s1 and s2 are in range. */
#define transform_secrets NAMESPACE(transform_secrets)
CT_NOINLINE void transform_secrets(poly *out, const uint8_t *sk);

/* Lines 3 to 6 of ML-DSA.KeyGen_internal (algorithm 6): puts each row of A s1 + s2 in turn, rounded
 * and packed. It reads only s1 and s2, which are in range, and the matrix or else its seed. */
#define derive_t NAMESPACE(derive_t)
CT_NOINLINE void derive_t(t_output *out, const uint8_t *sk, const expanded_matrix *matrix);

/* The loop of ML-DSA.Sign_internal (algorithm 7), for a key whose s1 and s2 are in range. Returns
 * non-zero after MOST_ATTEMPTS. The signature may be its scratch. `kept` is NULL only for a plain
 * key, and only without SIGNING_KEEPS_KEY. */
#define sign_attempts NAMESPACE(sign_attempts)
CT_NOINLINE int sign_attempts(uint8_t *signature, const uint8_t *mu, const uint8_t *mask_seed,
                              const uint8_t *sk, const kept_sk *kept);

/* Lines 5 to 12 of ML-DSA.Verify_internal (algorithm 8), for hints that are well formed: the hash
 * that the signature should start with. Returns non-zero instead if z is out of range. Writes the
 * challenge last, since it may lie on top of mu. One of pk and `kept` is NULL, and with `kept` the
 * job has the hash of pk already. */
#define recover_challenge NAMESPACE(recover_challenge)
CT_NOINLINE int recover_challenge(uint8_t *challenge, const uint8_t *signature, mu_job *mu,
                                  const uint8_t *pk, const kept_pk *kept);

#endif
