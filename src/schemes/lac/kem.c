/* LAC v3a: the Fujisaki-Okamoto transform, with implicit rejection. */
#include "kem.h"

#include <string.h>

#include "coins.h"
#include "pke.h"
#include "sha2.h"
#include "sizes.h"

/* The coins are H(message, the key's seed), and the shared secret is the start of H(message). */
static void encrypt_and_derive(uint8_t *ct, uint8_t *key, const uint8_t *message,
                               const uint8_t *pk) {
    uint8_t input[LAC_MESSAGE_BYTES + SEED_BYTES], coins[SEED_BYTES];

    memcpy(input, message, LAC_MESSAGE_BYTES);
    memcpy(input + LAC_MESSAGE_BYTES, pk, SEED_BYTES);
    sha256(coins, input, sizeof input);
    pke_encrypt(ct, message, coins, pk);
    sha256(key, message, LAC_MESSAGE_BYTES);
}

int kem_keypair(uint8_t *pk, uint8_t *sk) {
    uint8_t seed[SEED_BYTES];

    if (draw_coins(seed, SEED_BYTES) != 0) {
        return -1;
    }
    pke_keypair(pk, sk, seed);
    memcpy(sk + SK_PK, pk, PK_BYTES);
    return 0;
}

int kem_encapsulate(uint8_t *ct, uint8_t *ss, const uint8_t *pk) {
    uint8_t message[LAC_MESSAGE_BYTES], key[SEED_BYTES];

    if (draw_coins(message, LAC_MESSAGE_BYTES) != 0) {
        return -1;
    }
    encrypt_and_derive(ct, key, message, pk);
    memcpy(ss, key, LAC_MESSAGE_BYTES);
    return 0;
}

/* Kept out of line, so that its ciphertext and decryption's frame never add up. */
static CT_NOINLINE void confirm(uint8_t *ss, const uint8_t *message, const uint8_t *ct,
                                const uint8_t *sk) {
    uint8_t key[SEED_BYTES], rejection_key[SEED_BYTES];
    struct {
        uint8_t secret_hash[LAC_MESSAGE_BYTES], ct[CT_BYTES];
    } input;

    encrypt_and_derive(input.ct, key, message, sk + SK_PK);
    uint32_t forged = ct_difference(input.ct, ct, CT_BYTES);

    /* The rejection key is H(the start of H(secret), ct), with the ciphertext as received. */
    sha256(rejection_key, sk, SK_PK);
    memcpy(input.secret_hash, rejection_key, LAC_MESSAGE_BYTES);
    memcpy(input.ct, ct, CT_BYTES);
    sha256(rejection_key, (const uint8_t *)&input, sizeof input);

    ct_copy_if(key, rejection_key, LAC_MESSAGE_BYTES, forged);
    memcpy(ss, key, LAC_MESSAGE_BYTES);
}

int kem_decapsulate(uint8_t *ss, const uint8_t *ct, const uint8_t *sk) {
    uint8_t message[LAC_MESSAGE_BYTES];

    pke_decrypt(message, ct, sk);
    confirm(ss, message, ct, sk);
    return 0;
}
