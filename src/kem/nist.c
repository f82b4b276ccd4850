/* The NIST KEM API. Each function ends by wiping all the stack that the operation used. */
#include <string.h>

#if defined(SUPERCOP)
#include "crypto_kem.h"
#endif

#include "api.h"
#include "backend.h"
#include "kem.h"
#include "randombytes.h"

/* backend.h gives the bytes of each operation's buffers. This adds the frames round them: saved
 * registers, spills and the hashing's own. The Cortex-M4 figure is checked on the binary. */
#if defined(__ARM_ARCH_7EM__) && defined(__OPTIMIZE__)
#define FRAME_BYTES BACKEND_M4_FRAME_BYTES
#else
#define FRAME_BYTES 4096
#endif

int kem_random(uint8_t *out, size_t length) {
#if defined(SUPERCOP)
    randombytes(out, length);
    return 0;
#else
    return randombytes(out, length);
#endif
}

int crypto_kem_keypair(uint8_t *pk, uint8_t *sk) {
    int failed = 0;
    CT_BELOW_WIPE_FRAME(failed = kem_keypair(pk, sk));
    ct_wipe_stack(BACKEND_KEYPAIR_BYTES + FRAME_BYTES);
    if (failed) {
        memset(pk, 0, CRYPTO_PUBLICKEYBYTES);
        memset(sk, 0, CRYPTO_SECRETKEYBYTES);
    }
    return failed;
}

int crypto_kem_enc(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    int failed = 0;
    CT_BELOW_WIPE_FRAME(failed = kem_encapsulate(ct, ss, pk));
    ct_wipe_stack(BACKEND_ENCAPSULATE_BYTES + FRAME_BYTES);
    if (failed) {
        memset(ct, 0, CRYPTO_CIPHERTEXTBYTES);
        memset(ss, 0, CRYPTO_BYTES);
    }
    return failed;
}

int crypto_kem_dec(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    CT_BELOW_WIPE_FRAME(kem_decapsulate(ss, ct, sk));
    ct_wipe_stack(BACKEND_DECAPSULATE_BYTES + FRAME_BYTES);
    return 0;
}
