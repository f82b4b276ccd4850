/* The steps of ML-KEM that a back end provides. Byte arrays may have any alignment, and seeds,
 * coins and messages have SEED_BYTES. The algorithms are those of FIPS 203. */
#ifndef BACKEND_H
#define BACKEND_H

#include "hash_queue.h"
#include "layout.h" /* the back end's matrix_source and rejection_job, and its stack use */
#include "output.h"
#include "sizes.h"

/* Whether finished rows of pk are hashed beside the later rows of the matrix. That gains nothing
 * with two rows, or with three lanes. */
#define HASHES_PK_BY_ROWS (QUEUE_WIDTH > 3 && ML_K > 2)

/* K-PKE.KeyGen (algorithm 13). Writes pk, and the first SK_PK bytes of sk. With HASHES_PK_BY_ROWS
 * it also writes the hash of pk, at SK_PK_HASH. */
#define pke_keypair NAMESPACE(pke_keypair)
CT_NOINLINE void pke_keypair(uint8_t *pk, uint8_t *sk, const uint8_t *seed);

/* Names the matrix's seed. A back end may begin to expand it now, on the queue, or when it
 * multiplies. */
#define matrix_start NAMESPACE(matrix_start)
CT_NOINLINE void matrix_start(matrix_source *matrix, hash_queue *queue, const uint8_t *seed,
                              int transposed);

/* K-PKE.Encrypt (algorithm 14), with the matrix started, transposed. Returns non-zero if pk has a
 * coefficient of q or more. The ciphertext is then that of the coefficients modulo q. */
#define pke_encrypt NAMESPACE(pke_encrypt)
CT_NOINLINE uint32_t pke_encrypt(ciphertext_output *out, const uint8_t *message,
                                 const uint8_t *coins, const uint8_t *pk,
                                 const matrix_source *matrix);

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
