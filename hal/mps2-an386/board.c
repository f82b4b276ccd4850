/* Arm's MPS2 AN386, as QEMU emulates it. Its timer counts ticks of 25 MHz, which are not cycles. */
#include "cortex-m4/board.h"

#define UART_DATA REGISTER(0x40004000)
#define UART_STATE REGISTER(0x40004004)
#define UART_CTRL REGISTER(0x40004008)
#define UART_BAUDDIV REGISTER(0x40004010)
#define TIMER_CTRL REGISTER(0x40000000)
#define TIMER_VALUE REGISTER(0x40000004)
#define TIMER_RELOAD REGISTER(0x40000008)

enum { STATE_BUSY, STATE_RECEIVED };
enum { CTRL_TRANSMIT, CTRL_RECEIVE };
enum { SEMIHOSTING_EXIT = 0x18, EXIT_NORMALLY = 0x20026, EXIT_WITH_ERROR = 0x20023 };

void hal_setup(enum clock_mode mode) {
    (void)mode;
    UART_BAUDDIV = 25000000 / BAUD;
    UART_CTRL = BIT(CTRL_TRANSMIT) | BIT(CTRL_RECEIVE);
    TIMER_RELOAD = UINT32_MAX;
    TIMER_VALUE = UINT32_MAX;
    TIMER_CTRL = 1;
}

void hal_send_byte(uint8_t byte) {
    while (UART_STATE & BIT(STATE_BUSY)) {
    }
    UART_DATA = byte;
}

int hal_receive_byte(void) {
    while (!(UART_STATE & BIT(STATE_RECEIVED))) {
    }
    return (int)(UART_DATA & 0xFF);
}

uint32_t board_counter(void) {
    return ~TIMER_VALUE;
}

void board_halt(int status) {
    register uint32_t request __asm__("r0") = SEMIHOSTING_EXIT;
    register uint32_t reason __asm__("r1") = status ? EXIT_WITH_ERROR : EXIT_NORMALLY;
    for (;;) {
        __asm__ volatile("bkpt 0xAB" : : "r"(request), "r"(reason));
    }
}
