/* Two slots of the deck to a word, each below 2^15. */
#ifndef CARD_PAIRS_H
#define CARD_PAIRS_H

#include <stdint.h>

/* Each half of `slots` that equals that half of `wanted` becomes that half of `replacement`. */
static inline __attribute__((always_inline)) uint32_t replace_equal(uint32_t slots, uint32_t wanted,
                                                                    uint32_t replacement) {
    uint32_t difference;
    __asm__ volatile("eor %1, %0, %2\n\tusub16 %1, %4, %1\n\tsel %0, %3, %0"
                     : "+r"(slots), "=&r"(difference)
                     : "r"(wanted), "r"(replacement), "r"(0)
                     : "cc");
    return slots;
}

#endif
