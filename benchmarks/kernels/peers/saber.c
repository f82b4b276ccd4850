/* PQClean's Saber, under the names that ../saber.c gives the same steps. */
#include "SABER_params.h"
#include "timing.h"

#if defined(__aarch64__)
#include "NTT.h"

#define PEER(name) SABER_NAMESPACE(name)

static uint32_t row[SABER_L][SABER_N], secret[SABER_L][SABER_N], twisted[SABER_L][SABER_N];

static void inner_product(void) {
    for (int i = 0; i < SABER_L; i++) {
        NTT(row[i]);
    }
    PEER(asm_asymmetric_mul)(row[0], secret[0], twisted[0], constants);
    iNTT(row[0]);
}

static void matrix_vector_product(void) {
    for (int i = 0; i < SABER_L; i++) {
        NTT_heavy(twisted[i], secret[i]);
    }
    for (int i = 0; i < SABER_L; i++) {
        inner_product();
    }
}

void time_scheme_kernels(void) {
    TIME("NTT", NTT(row[0]));
    TIME("inverse NTT", iNTT(row[0]));
    TIME("matrix-vector product", matrix_vector_product());
    TIME("inner product", inner_product());
}
#endif
