/* Scalar hashing gains nothing from an early start, so these only remember their inputs. */
#include "backend.h"

void matrix_start(matrix_source *matrix, hash_queue *queue, const uint8_t *seed, int transposed) {
    (void)queue;
    matrix->seed = seed;
    matrix->transposed = transposed;
}

void rejection_start(rejection_job *job, hash_queue *queue, const uint8_t *z, const uint8_t *ct) {
    (void)queue;
    job->z = z;
    job->ct = ct;
}

void rejection_finish(uint8_t *key, rejection_job *job, hash_queue *queue) {
    shake256incctx xof;

    (void)queue;
    shake256_inc_init(&xof);
    shake256_inc_absorb(&xof, job->z, SEED_BYTES);
    shake256_inc_absorb(&xof, job->ct, CT_BYTES);
    shake256_inc_finalize(&xof);
    shake256_inc_squeeze(key, SEED_BYTES, &xof);
    shake256_inc_ctx_release(&xof);
}
