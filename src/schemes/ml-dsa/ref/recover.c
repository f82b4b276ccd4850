/* Verification's arithmetic, on whichever transforms and packing are linked. */
#include "backend.h"

#include "challenge.h"
#include "encoding.h"
#include "products.h"
#include "rounding.h"
#include "sample.h"

int recover_challenge(uint8_t *challenge, const uint8_t *signature, mu_job *mu, const uint8_t *pk) {
    commitment committed;
    hash_queue queue;
    matrix_source matrix;
    poly z[ML_L], entries[ML_L], c, w, other;

    for (size_t i = 0; i < ML_L; i++) {
        unpack_below(&z[i], signature + SIGNATURE_Z + i * POLY_BYTES(Z_BITS), GAMMA1, Z_BITS);
        if (exceeds(&z[i], GAMMA1 - BETA)) {
            return -1;
        }
        ntt_forward(z[i].at);
    }
    sample_challenge(&c, signature);
    ntt_forward(c.at);

    queue_init(&queue);
    mu_start(mu, &queue, pk);
    matrix_start(&matrix, &queue, pk);
    for (size_t row = 0; row < ML_K; row++) { /* w = A z - c t1 2^13 */
        sample_matrix(entries, &matrix);
        inner_product(&w, entries, z);
        unpack(&other, pk + PK_T1 + row * POLY_BYTES(T1_BITS), T1_BITS);
        EACH_COEFFICIENT(i) {
            other.at[i] <<= T0_BITS;
        }
        ntt_forward(other.at);
        ntt_product(other.at, other.at, c.at);
        EACH_COEFFICIENT(i) {
            w.at[i] -= other.at[i];
        }
        ntt_inverse(w.at);
        use_hints(&other, &w, signature + SIGNATURE_HINTS, row);
        pack(committed.high_bits[row], &other, HIGH_BITS);
    }
    memcpy(committed.mu, mu_finish(mu, &queue), DIGEST_BYTES);
    shake256(challenge, ML_CHALLENGE_BYTES, (const uint8_t *)&committed, sizeof committed);
    return 0;
}
