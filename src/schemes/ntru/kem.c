/* Round-3 NTRU: the shared secret hashes the plaintext, with implicit rejection. */
#include "kem.h"

#include <string.h>

#include "coins.h"
#include "fips202.h"
#include "pke.h"

int kem_keypair(uint8_t *pk, uint8_t *sk) {
    return pke_keypair(pk, sk) != 0 ? -1 : draw_coins(sk + SK_REJECTION_KEY, KEY_BYTES);
}

int kem_encapsulate(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    uint8_t plaintext[PLAINTEXT_BYTES];

    if (pke_encrypt_random(ct, plaintext, pk) != 0) {
        return -1;
    }
    sha3_256(ss, plaintext, sizeof plaintext);
    return 0;
}

static CT_NOINLINE void rejection_secret(uint8_t *out, const uint8_t *ct, const uint8_t *sk) {
    sha3_256incctx hash;

    sha3_256_inc_init(&hash);
    sha3_256_inc_absorb(&hash, sk + SK_REJECTION_KEY, KEY_BYTES);
    sha3_256_inc_absorb(&hash, ct, POLY_BYTES);
    sha3_256_inc_finalize(out, &hash);
}

int kem_decapsulate(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    uint8_t plaintext[PLAINTEXT_BYTES], secret[KEY_BYTES], rejection[KEY_BYTES];

    uint32_t invalid = pke_decrypt(plaintext, ct, sk);
    sha3_256(secret, plaintext, sizeof plaintext);
    rejection_secret(rejection, ct, sk);
    ct_copy_if(secret, rejection, KEY_BYTES, invalid);
    memcpy(ss, secret, KEY_BYTES);
    return 0;
}
