#include "ct.h"

#include <string.h>

uint32_t ct_difference(const uint8_t *a, const uint8_t *b, size_t length) {
    uint32_t difference = 0;
    size_t i = 0;
    for (; i + 8 <= length; i += 8) {
        uint32_t a_low, a_high, b_low, b_high;
        memcpy(&a_low, a + i, 4);
        memcpy(&a_high, a + i + 4, 4);
        memcpy(&b_low, b + i, 4);
        memcpy(&b_high, b + i + 4, 4);
        difference = ct_barrier(difference | (a_low ^ b_low) | (a_high ^ b_high));
    }
    for (; i < length; i++) {
        difference = ct_barrier(difference | (uint32_t)(a[i] ^ b[i]));
    }
    return difference;
}

void ct_copy_if(uint8_t *out, const uint8_t *in, size_t length, uint32_t condition) {
    uint32_t mask = ct_mask_nonzero(condition);
    for (size_t i = 0; i < length; i++) {
        out[i] ^= (uint8_t)(mask & (uint32_t)(out[i] ^ in[i]));
    }
}

#define WIPE_WORDS 16 /* stores in one pass of the loop, to hide its branch */

CT_NOINLINE void ct_wipe_stack(size_t bytes) {
    size_t pass_bytes = WIPE_WORDS * sizeof(size_t);
    size_t words = (bytes + pass_bytes - 1) / pass_bytes * WIPE_WORDS;
    size_t area[words];
#if defined(__GNUC__) && !defined(__ARM_ARCH_7EM__)
    memset(area, 0, sizeof area); /* a host's is vectorised; the barrier keeps it alive */
    __asm__ volatile("" : : "r"(area) : "memory");
#else
    for (volatile size_t *word = area; word != area + words; word += WIPE_WORDS) {
        word[0] = 0, word[1] = 0, word[2] = 0, word[3] = 0;
        word[4] = 0, word[5] = 0, word[6] = 0, word[7] = 0;
        word[8] = 0, word[9] = 0, word[10] = 0, word[11] = 0;
        word[12] = 0, word[13] = 0, word[14] = 0, word[15] = 0;
    }
#endif
}
