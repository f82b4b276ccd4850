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

#define MAX_POLLS 10000 /* a word takes about 40 ticks of the RNG's clock */
#define MAX_RESTARTS 3
#define PIPELINE_WORDS 12

static uint32_t previous;

/* Fails on an error flag, on silence, and on a word equal to the one before. */
static inline int read_word(uint32_t *word) {
    for (unsigned polls = 0; polls < MAX_POLLS; polls++) {
        uint32_t status = RNG_SR & (SR_READY | SR_CLOCK_ERROR | SR_SEED_ERROR);
        if (status == SR_READY) {
            uint32_t before = previous;
            *word = previous = RNG_DR;
            return *word == before;
        }
        if (status) {
            break;
        }
    }
    return 1;
}

/* Clears the latched errors, drains the pipeline, and discards the first new word. */
static void restart(void) {
    uint32_t discarded = 0;
    RNG_SR = 0;
    for (unsigned i = 0; i < PIPELINE_WORDS && (RNG_CR & CR_ENABLE); i++) {
        (void)RNG_DR;
    }
    RNG_CR = 0;
    RNG_CR = CR_ENABLE;
    (void)read_word(&discarded);
}

int randombytes(uint8_t *out, size_t length) {
    unsigned restarts = 0;
    if (!(RNG_CR & CR_ENABLE)) {
        restart();
    }
    while (length > 0) {
        uint32_t word = 0;
        if (read_word(&word)) {
            if (restarts++ == MAX_RESTARTS) {
                return -1;
            }
            restart();
        } else if (length >= sizeof word) {
            memcpy(out, &word, sizeof word);
            out += sizeof word;
            length -= sizeof word;
        } else {
            memcpy(out, &word, length);
            length = 0;
        }
    }
    return 0;
}
