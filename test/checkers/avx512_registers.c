/* Fills the registers that only AVX-512 has, and exits with 1 if the clearing leaves any bit. */
#include <stdint.h>
#include <string.h>

#include "wipe.h"

#define EACH_VECTOR ".irp n, 16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n\t"
#define EACH_MASK ".irp n, 0,1,2,3,4,5,6,7\n\t"

int main(void) {
    static const uint8_t zeros[32 * 64];
    static uint8_t left[sizeof zeros]; /* 64 bytes for each register, by its number */

    __asm__ volatile(EACH_VECTOR "vpternlogd $255, %zmm\\n, %zmm\\n, %zmm\\n\n\t.endr");
    __asm__ volatile(EACH_MASK "kxnorw %k\\n, %k\\n, %k\\n\n\t.endr");
    ct_clear_registers();
    __asm__ volatile(EACH_VECTOR "vmovdqu64 %%zmm\\n, 64*\\n(%0)\n\t.endr" ::"r"(left) : "memory");
    __asm__ volatile(EACH_MASK "kmovw %%k\\n, 64*\\n(%0)\n\t.endr" ::"r"(left) : "memory");
    return memcmp(left, zeros, sizeof left) != 0;
}
