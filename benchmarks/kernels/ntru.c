/* NTRU's steps and CPA-level operations. No time depends on the data. */
#include "backend.h"
#include "pke.h"
#include "timing.h"

static uint8_t pk[POLY_BYTES], sk[SK_REJECTION_KEY], ct[POLY_BYTES], plaintext[PLAINTEXT_BYTES];
static poly a, b;
static factor prepared;

static void small_product(void) {
    prepare_small(&prepared, &b);
    multiply_small(&a, &a, &prepared);
}

static void any_product(void) {
    prepare_any(&prepared, &b);
    multiply_any(&a, &a, &prepared);
}

void time_scheme_kernels(void) {
    TIME("small x big product", small_product());
    TIME("big x big product", any_product());
    TIME("product modulo 3", multiply_modulo_3(&a, &b, &b));
    TIME("inversion modulo 2", invert_modulo_2(&a, &b));
    TIME("inversion modulo 3", invert_modulo_3(&a, &b));
#if !NTRU_HRSS
    static int32_t keys[SORT_ROOM];
    TIME("sorting", sort_keys(keys));
#endif
    TIME("CPA key generation", (void)pke_keypair(pk, sk));
    TIME("CPA encryption", (void)pke_encrypt_random(ct, plaintext, pk));
    TIME("CPA decryption", (void)pke_decrypt(plaintext, ct, sk));
}
