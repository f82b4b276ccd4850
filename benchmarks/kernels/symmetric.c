#include "aes.h"
#include "keccakf1600.h"
#include "sha2.h"
#include "timing.h"

void time_symmetric_kernels(void) {
    static uint64_t state[25];
    static uint8_t bytes[1024], key[AES256_KEYBYTES];
    aes256ctx aes;

    TIME("Keccak-f1600", KeccakF1600_StatePermute(state));
    aes256_ctr_keyexp(&aes, key);
    TIME("AES-256-CTR of 1 KiB", aes256_ctr(bytes, sizeof bytes, key, &aes));
    aes256_ctx_release(&aes);
    TIME("SHA-256 of 1 KiB", sha256(key, bytes, sizeof bytes));
}
