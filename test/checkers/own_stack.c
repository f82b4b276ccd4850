/* Runs an operation on a stack that the caller supplies and can inspect afterwards. Every address
 * and register that the operation starts with is the same from call to call. */
#define _DEFAULT_SOURCE
#include "api.h"

#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <ucontext.h>

#define STACK_BYTES (256 * 1024)
#define COIN_BYTES 8192
#define MESSAGE "text"

extern int (*randombytes_source)(uint8_t *out, size_t length);

static struct buffers {
    uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES], coins[COIN_BYTES];
#ifdef CRYPTO_CIPHERTEXTBYTES
    uint8_t ct[CRYPTO_CIPHERTEXTBYTES];
#endif
    uint8_t out[CRYPTO_BYTES + sizeof MESSAGE];
} held;
static size_t coins_used;

static int take_coins(uint8_t *out, size_t length) {
    memcpy(out, held.coins + coins_used, length);
    coins_used += length;
    return 0;
}

#ifdef CRYPTO_CIPHERTEXTBYTES
static void keypair(void) {
    (void)crypto_kem_keypair(held.pk, held.sk);
}

static void enc(void) {
    (void)crypto_kem_enc(held.ct, held.out, held.pk);
}

static void dec(void) {
    (void)crypto_kem_dec(held.out, held.ct, held.sk);
}

static void (*const operations[])(void) = {keypair, enc, dec};
#else
static void keypair(void) {
    (void)crypto_sign_keypair(held.pk, held.sk);
}

/* The two forms have frames of their own, and so wipes of their own. */
static void sign(void) {
    static size_t length;
    (void)crypto_sign(held.out, &length, (const uint8_t *)MESSAGE, sizeof MESSAGE, held.sk);
}

static void sign_detached(void) {
    static size_t length;
    (void)crypto_sign_signature(held.out, &length, (const uint8_t *)MESSAGE, sizeof MESSAGE,
                                held.sk);
}

static void (*const operations[])(void) = {keypair, sign, sign_detached};
#endif

void run_on_stack(int operation, struct buffers *buffers, uint8_t *stack) {
    static uint8_t area[STACK_BYTES];
    static ucontext_t start, back;
    if (!start.uc_link) {
        getcontext(&start);
        start.uc_stack.ss_sp = area;
        start.uc_stack.ss_size = sizeof area;
        start.uc_link = &back;
    }
    held = *buffers;
    coins_used = 0;
    randombytes_source = take_coins;
    memcpy(area, stack, sizeof area);
    makecontext(&start, operations[operation], 0);
    swapcontext(&back, &start);
    memcpy(stack, area, sizeof area);
    *buffers = held;
}
