/* randombytes from the STM32's RNG, whose clock hal_setup has started. */
#include "randombytes.h"
#include "stm32.h"

#include <string.h>

#define RNG_CR REGISTER(0x50060800)
#define RNG_SR REGISTER(0x50060804)
#define RNG_DR REGISTER(0x50060808)
#define CR_ENABLE BIT(2)
#define SR_READY BIT(0)
#define SR_CLOCK_ERROR BIT(1)
#define SR_SEED_ERROR BIT(2)
/* These stay set after the RNG has recovered, when a word made during the error may still wait. */
#define SR_LATCHED (BIT(5) | BIT(6))
#define SR_ERRORS (SR_CLOCK_ERROR | SR_SEED_ERROR | SR_LATCHED)

#define MAX_POLLS 10000 /* a word takes about 40 ticks of the RNG's clock */
#define MAX_RESTARTS 3
#define PIPELINE_WORDS 12

/* Fails on silence, and on an error flag that is set before or after the word is read. */
static inline int read_word(uint32_t *word) {
    for (unsigned polls = 0; polls < MAX_POLLS; polls++) {
        uint32_t status = RNG_SR & (SR_READY | SR_ERRORS);
        if (status == SR_READY) {
            *word = RNG_DR;
            return (RNG_SR & SR_ERRORS) != 0;
        }
        if (status) {
            break;
        }
    }
    return 1;
}

/* Clears the latched errors, and drains the pipeline. */
static void restart(void) {
    RNG_SR = 0;
    for (unsigned i = 0; i < PIPELINE_WORDS && (RNG_CR & CR_ENABLE); i++) {
        (void)RNG_DR;
    }
    RNG_CR = 0;
    RNG_CR = CR_ENABLE;
}

/* Two equal words in a row are an error. The first word only serves that comparison, so that no
 * part of a seed has to be remembered until the next call. */
static int fill(uint8_t *out, size_t length) {
    uint32_t word = 0;
    if (read_word(&word)) {
        return -1;
    }
    while (length > 0) {
        uint32_t before = word;
        if (read_word(&word) || word == before) {
            return -1;
        }
        if (length >= sizeof word) {
            memcpy(out, &word, sizeof word);
            out += sizeof word;
            length -= sizeof word;
        } else {
            for (; length > 0; length--, word >>= 8) {
                *out++ = (uint8_t)word;
            }
        }
    }
    return 0;
}

int randombytes(uint8_t *out, size_t length) {
    for (unsigned restarts = 0; restarts <= MAX_RESTARTS; restarts++) {
        if (restarts > 0 || !(RNG_CR & CR_ENABLE)) {
            restart();
        }
        if (fill(out, length) == 0) {
            return 0;
        }
    }
    return -1;
}
