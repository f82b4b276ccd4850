/* What ML-KEM offers besides the NIST API. api.h describes each function. */
#include "api.h"
#include "buffers.h"
#include "internal.h"
#include "wipe.h"

#if !defined(SUPERCOP) /* which knows only the NIST API */

int crypto_kem_keypair_derand(uint8_t *pk, uint8_t *sk, const uint8_t *seed) {
    RUN_AND_WIPE(keygen_internal(pk, sk, seed), BACKEND_KEYPAIR_BYTES);
    return 0;
}

/* As in nist.c, only a caller whose buffers overlap pays for the copy. */
/* NOLINTBEGIN(misc-no-recursion): it recurses once, since the copy overlaps nothing */
static CT_NOINLINE int encapsulate_to_copy(uint8_t *ct, uint8_t *ss, const uint8_t *pk,
                                           const uint8_t *coins) {
    uint8_t copy[PK_BYTES];

    memcpy(copy, pk, sizeof copy);
    return crypto_kem_enc_derand(ct, ss, copy, coins);
}

int crypto_kem_enc_derand(uint8_t *ct, uint8_t *ss, const uint8_t *pk, const uint8_t *coins) {
    int failed = 0;
    if (overlap(ct, CT_BYTES, pk, PK_BYTES)) {
        return encapsulate_to_copy(ct, ss, pk, coins);
    }
    RUN_AND_WIPE(failed = encaps_internal(ct, ss, pk, coins), BACKEND_ENCAPSULATE_BYTES);
    clear_if(failed, ct, CT_BYTES);
    clear_if(failed, ss, CRYPTO_BYTES);
    return failed;
}
/* NOLINTEND(misc-no-recursion) */

int crypto_kem_dec_unchecked(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    RUN_AND_WIPE((void)decaps_internal(ss, ct, sk, 0), BACKEND_DECAPSULATE_BYTES);
    return 0;
}

/* The modulus check of section 7.2. Three bytes hold two coefficients. */
int crypto_kem_check_pk(const uint8_t *pk) {
    int signs = 0;
    for (const uint8_t *bytes = pk; bytes < pk + PK_MATRIX_SEED; bytes += 3) {
        signs |= ML_Q - 1 - (bytes[0] | (bytes[1] & 15) << 8);
        signs |= ML_Q - 1 - (bytes[1] >> 4 | bytes[2] << 4);
    }
    return signs < 0 ? -1 : 0;
}

/* The hash check of section 7.3. It reads only the public part of sk, and so wipes nothing. */
int crypto_kem_check_sk(const uint8_t *sk) {
    uint8_t pk_hash[SEED_BYTES];

    sha3_256(pk_hash, sk + SK_PK, PK_BYTES);
    uint32_t malformed = ct_difference(pk_hash, sk + SK_PK_HASH, SEED_BYTES);
    ct_declassify(&malformed, sizeof malformed); /* the public key and its hash are public */
    return malformed ? -1 : 0;
}

#endif
