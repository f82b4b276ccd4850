/* Verifies a 200 KB image in pieces with ML-DSA-65, and does an ML-KEM-768 handshake from a stored
 * seed, in 32 KiB of RAM and while a timer interrupt fires. */
#include <string.h>

#include "anyring_mldsa65.h"
#include "anyring_mlkem768.h"
#include "board.h"
#include "update.h"

#define PIECE_BYTES 1024
#define OWN_STACK_BYTES 768 /* our own frames, and an interrupt's */
#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define STACK_BYTES                                                                                \
    (OWN_STACK_BYTES + LARGER(ANYRING_MLDSA65_VERIFY_STACKBYTES, ANYRING_MLKEM768_STACKBYTES))

static int image_is_genuine(void) {
    static uint8_t piece[PIECE_BYTES];
    anyring_mu_state state;
    uint8_t mu[64];

    int failed = anyring_mldsa65_mu_init_pk(&state, context, sizeof context, vendor_key);
    for (size_t done = 0; done < sizeof image; done += PIECE_BYTES) {
        size_t length = sizeof image - done < PIECE_BYTES ? sizeof image - done : PIECE_BYTES;
        memcpy(piece, image + done, length); /* as if from an external flash */
        failed |= anyring_mldsa65_mu_update(&state, piece, length);
    }
    failed |= anyring_mldsa65_mu_final(mu, &state);
    return !failed && anyring_mldsa65_verify_mu(signature, sizeof signature, mu, vendor_key) == 0;
}

/* Only the seed is stored. A real device would use the secret as a key; this one compares it with
 * the server's. */
static int handshake_agrees(void) {
    static uint8_t pk[ANYRING_MLKEM768_PUBLICKEYBYTES], sk[ANYRING_MLKEM768_SECRETKEYBYTES];
    uint8_t secret[ANYRING_MLKEM768_BYTES];

    return anyring_mlkem768_keypair_derand(pk, sk, device_seed) == 0 &&
           anyring_mlkem768_dec(secret, ciphertext, sk) == 0 &&
           memcmp(secret, server_secret, sizeof secret) == 0;
}

int main(void) {
    if ((uintptr_t)stack_top - (uintptr_t)stack_limit < STACK_BYTES) {
        print("there is too little room for the stack\n");
        return 1;
    }
    paint_stack();
    start_timer();
    int genuine = image_is_genuine(), agrees = handshake_agrees();
    uint32_t used = (uintptr_t)stack_top - (uintptr_t)deepest_byte();

    print(genuine ? "the image is genuine\n" : "the image is FORGED\n");
    print(agrees ? "the handshake agrees\n" : "the handshake FAILED\n");
    print_number(ticks);
    print(" interrupts\n");
    print_number(used);
    print(" bytes of stack, of ");
    print_number(STACK_BYTES);
    print(" set aside\n");
    return !(genuine && agrees && ticks > 0 && used <= STACK_BYTES);
}
