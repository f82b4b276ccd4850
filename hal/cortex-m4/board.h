/* What a Cortex-M4 board supplies, besides hal_setup, hal_send_byte and hal_receive_byte. */
#ifndef BOARD_H
#define BOARD_H

#include "hal.h"

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define BIT(n) (UINT32_C(1) << (n))
#define BAUD 38400

/* A counter that runs upwards and wraps at 2^32. */
uint32_t board_counter(void);

/* Called when main returns, or after a fault. Never returns. */
void board_halt(int status) __attribute__((noreturn));

/* From the linker script. */
extern uint8_t data_image[], data_start[], data_end[], bss_start[], stack_limit[], stack_top[];

/* Where the free stack ends: at stack_limit, or above what malloc has taken. */
extern uint8_t *heap_end;

#endif
