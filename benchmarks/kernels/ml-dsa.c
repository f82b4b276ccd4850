/* ML-DSA's kernels. No time depends on the data. */
#include "products.h"
#include "timing.h"

static poly row[ML_L], vector[ML_L], sum;

static void matrix_vector_product(void) {
    for (size_t i = 0; i < ML_L; i++) {
        ntt_forward(vector[i].at);
    }
    for (size_t i = 0; i < ML_K; i++) {
        inner_product(&sum, row, vector);
        ntt_inverse(sum.at);
    }
}

void time_scheme_kernels(void) {
    TIME("NTT", ntt_forward(sum.at));
    TIME("inverse NTT", ntt_inverse(sum.at));
    TIME("matrix-vector product", matrix_vector_product());
}
