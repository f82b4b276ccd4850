/* Round-3 Saber: the Fujisaki-Okamoto transform, with implicit rejection. */
#include "kem.h"

#include <string.h>

#include "fips202.h"
#include "pke.h"
#include "sizes.h"

/* Each pair is hashed as one string. */
typedef struct {
    uint8_t message[SEED_BYTES], pk_hash[SEED_BYTES];
} hash_input;

typedef struct {
    uint8_t key[SEED_BYTES], coins[SEED_BYTES];
} derived_secrets;

static void derive(derived_secrets *derived, const hash_input *input) {
    sha3_512((uint8_t *)derived, (const uint8_t *)input, sizeof *input);
}

/* ss = H(key, H(ct)). The coins are spent, so H(ct) takes their place. */
static void bind_to_ciphertext(uint8_t *ss, derived_secrets *derived, const uint8_t *ct) {
    sha3_256(derived->coins, ct, CT_BYTES);
    sha3_256(ss, (const uint8_t *)derived, sizeof *derived);
}

int kem_keypair(uint8_t *pk, uint8_t *sk) {
    if (pke_keypair(pk, sk) != 0) {
        return -1;
    }
    memcpy(sk + SK_PK, pk, PK_BYTES);
    sha3_256(sk + SK_PK_HASH, pk, PK_BYTES);
    return kem_random(sk + SK_REJECTION_KEY, SEED_BYTES);
}

int kem_encapsulate(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    uint8_t raw_message[SEED_BYTES];
    hash_input input;
    derived_secrets derived;

    if (kem_random(raw_message, SEED_BYTES) != 0) {
        return -1;
    }
    sha3_256(input.message, raw_message, SEED_BYTES);
    sha3_256(input.pk_hash, pk, PK_BYTES);
    derive(&derived, &input);
    pke_encrypt(ct, input.message, derived.coins, pk);
    bind_to_ciphertext(ss, &derived, ct);
    return 0;
}

void kem_decapsulate(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    hash_input input;
    derived_secrets derived;

    pke_decrypt(input.message, ct, sk);
    memcpy(input.pk_hash, sk + SK_PK_HASH, SEED_BYTES);
    derive(&derived, &input);

    uint32_t forged = pke_encrypt_differs(ct, input.message, derived.coins, sk + SK_PK);
    ct_copy_if(derived.key, sk + SK_REJECTION_KEY, SEED_BYTES, forged);
    bind_to_ciphertext(ss, &derived, ct);
}
