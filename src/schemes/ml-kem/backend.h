/* The steps of ML-KEM that a back end provides. Byte arrays may have any alignment, and seeds,
 * coins and messages have SEED_BYTES. The algorithms are those of FIPS 203.
 *
 * The vector back ends share one set of them, on a few steps for each instruction set. */
#ifndef BACKEND_H
#define BACKEND_H

#include "hash_queue.h"
#include "layout.h" /* the back end's matrix_streams and rejection_job, and its stack use */
#include "output.h"
#include "sizes.h"

/* Whether finished rows of pk are hashed beside the later rows of the matrix. That gains nothing
 * with two rows, or with three lanes. */
#define HASHES_PK_BY_ROWS (QUEUE_WIDTH > 3 && ML_K > 2)

/* The matrix as encryption takes it, transposed. Each coefficient is in [0, q). */
typedef struct {
    poly rows[ML_K][ML_K];
} expanded_matrix;

typedef struct {
    const uint8_t *pk;
    const expanded_matrix *matrix; /* if this is NULL ... */
    matrix_streams *streams;       /* ... matrix_start has been given these */
    hash_queue *queue;
} encryption_key;

/* K-PKE.KeyGen (algorithm 13). Writes pk, the first SK_PK bytes of sk, and the matrix unless that
 * is NULL. With HASHES_PK_BY_ROWS it also writes the hash of pk, at SK_PK_HASH. */
#define pke_keypair NAMESPACE(pke_keypair)
CT_NOINLINE void pke_keypair(uint8_t *pk, uint8_t *sk, const uint8_t *seed,
                             expanded_matrix *matrix);

/* A back end may begin to sample the transposed matrix now, on the queue, or when it multiplies. */
#define matrix_start NAMESPACE(matrix_start)
CT_NOINLINE void matrix_start(matrix_streams *streams, hash_queue *queue, const uint8_t *seed);

/* Or it samples the whole of it, beside whatever else is in the queue. */
#define expand_matrix NAMESPACE(expand_matrix)
CT_NOINLINE void expand_matrix(expanded_matrix *out, hash_queue *queue, const uint8_t *seed);

/* K-PKE.Encrypt (algorithm 14). Returns non-zero if pk has a coefficient of q or more. The
 * ciphertext is then that of the coefficients modulo q. With a matrix, it need not look. */
#define pke_encrypt NAMESPACE(pke_encrypt)
CT_NOINLINE uint32_t pke_encrypt(ciphertext_output *out, const uint8_t *message,
                                 const uint8_t *coins, const encryption_key *key);

/* K-PKE.Decrypt (algorithm 15). The key's coefficients count modulo q. */
#define pke_decrypt NAMESPACE(pke_decrypt)
CT_NOINLINE void pke_decrypt(uint8_t *message, const uint8_t *ct, const uint8_t *sk);

/* J(z || ct), the key of a rejected ciphertext. A back end may hash it at either call, or between.
 */
#define rejection_start NAMESPACE(rejection_start)
CT_NOINLINE void rejection_start(rejection_job *job, hash_queue *queue, const uint8_t *z,
                                 const uint8_t *ct);

#define rejection_finish NAMESPACE(rejection_finish)
CT_NOINLINE void rejection_finish(uint8_t *key, rejection_job *job, hash_queue *queue);

#endif
