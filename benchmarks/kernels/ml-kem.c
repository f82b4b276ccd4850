/* ML-KEM's kernels. No time depends on the data. */
#include "products.h"
#include "timing.h"

#if defined(BACKEND_m4) || defined(BACKEND_m4stack)
/* Their products are fused with sampling, and have no time of their own. */
void time_scheme_kernels(void) {
    static pair_poly operand;

    TIME("NTT", ntt_forward(operand.pairs));
    TIME("inverse NTT", ntt_inverse(operand.pairs));
}
#else
static poly row[ML_K], sum;
static prepared_vector prepared;

static void inner_product(void) {
    ntt_inner_product(sum.at, (const coefficient *)row, (const coefficient *)&prepared);
    ntt_inverse(sum.at);
}

static void matrix_vector_product(void) {
    for (size_t i = 0; i < ML_K; i++) {
        ntt_forward(row[i].at);
        ntt_prepare(prepared.at[i], row[i].at);
    }
    for (size_t i = 0; i < ML_K; i++) {
        inner_product();
    }
}

void time_scheme_kernels(void) {
    TIME("NTT", ntt_forward(sum.at));
    TIME("inverse NTT", ntt_inverse(sum.at));
    TIME("matrix-vector product", matrix_vector_product());
}
#endif
