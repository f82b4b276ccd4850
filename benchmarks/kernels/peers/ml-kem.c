/* PQClean's ML-KEM, under the names that ../ml-kem.c gives the same steps. */
#include "ntt.h"
#include "params.h"
#include "timing.h"

static int16_t row[KYBER_K][KYBER_N], twisted[KYBER_K][KYBER_N / 2], sum[KYBER_N];

static void matrix_vector_product(void) {
    for (int i = 0; i < KYBER_K; i++) {
        ntt(row[i]);
        KYBER_NAMESPACE(_asm_point_mul_extended)(
            twisted[i], row[i], pre_asymmetric_table_Q1_extended, asymmetric_const);
    }
    for (int i = 0; i < KYBER_K; i++) {
        KYBER_NAMESPACE(_asm_asymmetric_mul)(row[0], row[0], twisted[0], asymmetric_const, sum);
        invntt(sum);
    }
}

void time_scheme_kernels(void) {
    TIME("NTT", ntt(sum));
    TIME("inverse NTT", invntt(sum));
    TIME("matrix-vector product", matrix_vector_product());
}
