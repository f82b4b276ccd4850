/* The part of the HAL that is the same on every Cortex-M4. */
#include "board.h"

static uintptr_t measured_from;

static inline __attribute__((always_inline)) uintptr_t stack_pointer(void) {
    uintptr_t value = 0;
    __asm__ volatile("mov %0, sp" : "=r"(value));
    return value;
}

void hal_send_str(const char *text) {
    for (; *text; text++) {
        hal_send_byte((uint8_t)*text);
    }
    hal_send_byte('\n');
}

/* The counter is read once, so it cannot wrap between two halves of a reading. */
uint64_t hal_get_time(void) {
    static uint64_t time;
    time += board_counter() - (uint32_t)time;
    return time;
}

size_t hal_get_stack_size(void) {
    return stack_pointer() - (uintptr_t)heap_end;
}

void hal_spraystack(void) {
    measured_from = (uintptr_t)__builtin_dwarf_cfa(); /* the caller's stack pointer */
    for (volatile uint8_t *byte = heap_end; (uintptr_t)byte < stack_pointer(); byte++) {
        *byte = HAL_STACK_PAINT;
    }
}

size_t hal_checkstack(void) {
    const volatile uint8_t *byte = heap_end;
    while ((uintptr_t)byte < measured_from && *byte == HAL_STACK_PAINT) {
        byte++;
    }
    return measured_from - (uintptr_t)byte;
}
