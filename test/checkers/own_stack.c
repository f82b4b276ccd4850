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

extern int (*randombytes_source)(uint8_t *out, size_t length);

static struct buffers {
    uint8_t pk[CRYPTO_PUBLICKEYBYTES], sk[CRYPTO_SECRETKEYBYTES], ct[CRYPTO_CIPHERTEXTBYTES];
    uint8_t ss[CRYPTO_BYTES], coins[COIN_BYTES];
} held;
static size_t coins_used;

static int take_coins(uint8_t *out, size_t length) {
    memcpy(out, held.coins + coins_used, length);
    coins_used += length;
    return 0;
}

static void keypair(void) {
    (void)crypto_kem_keypair(held.pk, held.sk);
}

static void enc(void) {
    (void)crypto_kem_enc(held.ct, held.ss, held.pk);
}

static void dec(void) {
    (void)crypto_kem_dec(held.ss, held.ct, held.sk);
}

void run_on_stack(int operation, struct buffers *buffers, uint8_t *stack) {
    static void (*const operations[])(void) = {keypair, enc, dec};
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
