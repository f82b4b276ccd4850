#include "wipe.h"

#include <string.h>

#if defined(ct_wipe_stack)

#define WIPE_WORDS 16 /* stores in one pass of the loop, to hide its branch */

CT_NOINLINE void ct_wipe_stack(size_t bytes) {
    size_t pass_bytes = WIPE_WORDS * sizeof(size_t);
    size_t words = (bytes + pass_bytes - 1) / pass_bytes * WIPE_WORDS;
    size_t area[words];
#if defined(__GNUC__)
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

#endif
