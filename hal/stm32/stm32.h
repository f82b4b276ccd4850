/* What the STM32 boards share. */
#ifndef STM32_H
#define STM32_H

#include "cortex-m4/board.h"

#define FLASH_ACCELERATORS (BIT(8) | BIT(9) | BIT(10)) /* prefetch and both caches */

/* Sets clock-enable bits, and reads them back so that the clock runs before the next access. */
static inline void enable_clock(volatile uint32_t *enable_register, uint32_t bits) {
    *enable_register |= bits;
    (void)*enable_register;
}

static inline void wait_for(const volatile uint32_t *status, uint32_t bits) {
    while ((*status & bits) != bits) {
    }
}

static inline void wait_for_field(const volatile uint32_t *status, unsigned shift, unsigned width,
                                  uint32_t value) {
    while ((*status >> shift & (BIT(width) - 1)) != value) {
    }
}

/* Replaces the field of `width` bits that starts at bit `shift`. */
static inline void set_field(volatile uint32_t *target, unsigned shift, unsigned width,
                             uint32_t value) {
    *target = (*target & ~((BIT(width) - 1) << shift)) | value << shift;
}

/* Gives a pin of the GPIO port at this address to a peripheral, with a pull-up. */
void stm32_route_pin(uintptr_t port, unsigned pin, uint32_t alternate_function);

void stm32_start_cycle_counter(void);

#endif
