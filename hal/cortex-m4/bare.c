/* What syscalls.c needs of a board, for images whose functions are called on a bare core. */
#include "board.h"

/* The simulator stands in for it. */
__attribute__((naked, weak)) void hal_send_byte(uint8_t byte __attribute__((unused))) {
    __asm__("bx lr");
}

void board_halt(int status) {
    (void)status;
    __builtin_trap();
}
