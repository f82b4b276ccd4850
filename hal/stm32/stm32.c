#include "stm32.h"

#define GPIO_MODER(port) REGISTER(port)
#define GPIO_PUPDR(port) REGISTER((port) + 0x0C)
#define GPIO_AFR(port, half) REGISTER((port) + 0x20 + 4 * (uintptr_t)(half))
#define MODE_ALTERNATE 2
#define PULL_UP 1

#define DEMCR REGISTER(0xE000EDFC)
#define DEMCR_TRACE BIT(24)
#define DWT_CTRL REGISTER(0xE0001000)
#define DWT_CTRL_COUNT BIT(0)
#define DWT_CYCCNT REGISTER(0xE0001004)

void stm32_route_pin(uintptr_t port, unsigned pin, uint32_t alternate_function) {
    set_field(&GPIO_AFR(port, pin / 8), 4 * (pin % 8), 4, alternate_function);
    set_field(&GPIO_PUPDR(port), 2 * pin, 2, PULL_UP);
    set_field(&GPIO_MODER(port), 2 * pin, 2, MODE_ALTERNATE);
}

/* Unlike SysTick, this counter needs no interrupt, which would cost cycles and stack. */
void stm32_start_cycle_counter(void) {
    DEMCR |= DEMCR_TRACE;
    DWT_CTRL |= DWT_CTRL_COUNT;
}

uint32_t board_counter(void) {
    return DWT_CYCCNT;
}

/* It spins, because a debugger may fail to attach to a sleeping core. */
void board_halt(int status) {
    (void)status;
    for (;;) {
    }
}
