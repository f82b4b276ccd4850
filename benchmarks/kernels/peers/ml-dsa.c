/* PQClean's ML-DSA, under the names that ../ml-dsa.c gives the same steps. */
#include "polyvec.h"
#include "timing.h"

static polyvecl row, vector;
static poly sum;

static void matrix_vector_product(void) {
    polyvecl_ntt(&vector);
    for (int i = 0; i < K; i++) {
        polyvecl_pointwise_acc_montgomery(&sum, &row, &vector);
        poly_invntt_tomont(&sum);
    }
}

void time_scheme_kernels(void) {
    TIME("NTT", poly_ntt(&sum));
    TIME("inverse NTT", poly_invntt_tomont(&sum));
    TIME("matrix-vector product", matrix_vector_product());
}
