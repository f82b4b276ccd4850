/* The vector table, and the way from reset to main. */
#include "board.h"

#include <string.h>

#define CPACR REGISTER(0xE000ED88)
#define CPACR_FPU_ACCESS (UINT32_C(0xF) << 20)

int main(void);
void reset_handler(void);

void reset_handler(void) {
    __asm__ volatile("cpsid i"); /* an earlier image may have left SysTick running */
    CPACR |= CPACR_FPU_ACCESS;
    __asm__ volatile("dsb\n\tisb" ::: "memory");
    memcpy(data_start, data_image, (uintptr_t)data_end - (uintptr_t)data_start);
    memset(bss_start, 0, (uintptr_t)stack_limit - (uintptr_t)bss_start);
    board_halt(main());
}

static void fault_handler(void) {
    hal_send_str("\nERROR the processor faulted\n#");
    board_halt(1);
}

/* No interrupt is ever enabled, so the table ends after NMI and the four faults. */
__attribute__((section(".vectors"), used)) static const struct {
    void *stack;
    void (*handlers[6])(void);
} vectors = {
    stack_top,
    {reset_handler, fault_handler, fault_handler, fault_handler, fault_handler, fault_handler},
};
