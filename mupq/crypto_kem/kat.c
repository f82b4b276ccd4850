/* Runs the KEM on what it is sent. */
#include "exchange.h"
#include "requests.h"

static int report_key_pair(int failed) {
    report_hex(pk, sizeof pk);
    report_hex(sk, sizeof sk);
    return failed;
}

static int report_sent(int failed) {
    report_hex(ct, sizeof ct);
    report_hex(sent, sizeof sent);
    return failed;
}

static int report_received(int failed) {
    report_hex(received, sizeof received);
    return failed;
}

/* What our ML-KEM has besides the NIST API. */
static int serve_fips_203(const char *request) {
    static uint8_t coins[64];
    size_t length = 0;

    if (is(request, "coins")) {
        return receive_up_to(coins, sizeof coins, &length);
    }
#if defined(crypto_kem_dec_unchecked)
    if (is(request, "keypair_derand")) {
        return report_key_pair(crypto_kem_keypair_derand(pk, sk, coins));
    }
    if (is(request, "enc_derand")) {
        return report_sent(crypto_kem_enc_derand(ct, sent, pk, coins));
    }
    if (is(request, "dec_unchecked")) {
        return report_received(crypto_kem_dec_unchecked(received, ct, sk));
    }
    if (is(request, "check_pk")) {
        return crypto_kem_check_pk(pk);
    }
    if (is(request, "check_sk")) {
        return crypto_kem_check_sk(sk);
    }
#endif
    return UNKNOWN_REQUEST;
}

int serve(const char *request) {
    if (is(request, "pk")) {
        return receive_exactly(pk, sizeof pk);
    }
    if (is(request, "sk")) {
        return receive_exactly(sk, sizeof sk);
    }
    if (is(request, "ct")) {
        return receive_exactly(ct, sizeof ct);
    }
    if (is(request, "keypair")) {
        return report_key_pair(crypto_kem_keypair(pk, sk));
    }
    if (is(request, "enc")) {
        return report_sent(crypto_kem_enc(ct, sent, pk));
    }
    if (is(request, "dec")) {
        return report_received(crypto_kem_dec(received, ct, sk));
    }
    return serve_fips_203(request);
}
