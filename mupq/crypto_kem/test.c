/* Functional tests: valid exchanges, then a random secret key, then a random ciphertext. */
#include "api.h"
#include "guarded.h"
#include "randombytes.h"
#include "report.h"

#define ROUNDS 10

GUARDED(pk, CRYPTO_PUBLICKEYBYTES);
GUARDED(sk, CRYPTO_SECRETKEYBYTES);
GUARDED(ct, CRYPTO_CIPHERTEXTBYTES);
GUARDED(sent, CRYPTO_BYTES);
GUARDED(received, CRYPTO_BYTES);

static void verdict(int failed, int should_agree, const char *success, const char *failure) {
    int agree = memcmp(sent.bytes, received.bytes, CRYPTO_BYTES) == 0;
    if (!(INTACT(pk) && INTACT(sk) && INTACT(ct) && INTACT(sent) && INTACT(received))) {
        hal_send_str("ERROR canary overwritten\n");
    } else {
        hal_send_str(!failed && agree == should_agree ? success : failure);
    }
    hal_send_str("+");
}

static void test_exchange(void) {
    int failed = crypto_kem_keypair(pk.bytes, sk.bytes);
    hal_send_str("DONE key pair generation!");
    failed |= crypto_kem_enc(ct.bytes, sent.bytes, pk.bytes);
    hal_send_str("DONE encapsulation!");
    failed |= crypto_kem_dec(received.bytes, ct.bytes, sk.bytes);
    hal_send_str("DONE decapsulation!");
    verdict(failed, 1, "OK KEYS\n", "ERROR KEYS\n");
}

/* Decapsulation may return either status here: some schemes reject explicitly. */
static void test_damage(uint8_t *victim, size_t length, const char *success, const char *failure) {
    int failed = crypto_kem_keypair(pk.bytes, sk.bytes);
    failed |= crypto_kem_enc(ct.bytes, sent.bytes, pk.bytes);
    failed |= randombytes(victim, length);
    (void)crypto_kem_dec(received.bytes, ct.bytes, sk.bytes);
    verdict(failed, 0, success, failure);
}

int main(void) {
    report_begin(CLOCK_FAST);
    for (int i = 0; i < ROUNDS; i++) {
        test_exchange();
    }
    for (int i = 0; i < ROUNDS; i++) {
        test_damage(sk.bytes, sizeof sk.bytes, "OK invalid sk_a\n", "ERROR invalid sk_a\n");
    }
    for (int i = 0; i < ROUNDS; i++) {
        test_damage(ct.bytes, sizeof ct.bytes, "OK invalid ciphertext\n",
                    "ERROR invalid ciphertext\n");
    }
    return report_end();
}
