/* Just enough of a Cortex-M under QEMU: a timer, text, SHA-256, and a meter for the stack. */
#ifndef BOARD_H
#define BOARD_H

#include <stddef.h>
#include <stdint.h>

#define STACK_PAINT 0xA5

extern volatile uint32_t ticks;
extern uint8_t stack_limit[], stack_top[];

void start_timer(void);
void print(const char *text);
void print_number(uint32_t number);
void engine_sha256(uint8_t *digest, const uint8_t *data, size_t length);

static inline __attribute__((always_inline)) uint8_t *stack_pointer(void) {
    uint8_t *value = NULL;
    __asm__ volatile("mov %0, sp" : "=r"(value));
    return value;
}

/* Paints all that lies below the caller's frame. */
static inline __attribute__((always_inline)) void paint_stack(void) {
    for (volatile uint8_t *byte = stack_limit; byte < stack_pointer(); byte++) {
        *byte = STACK_PAINT;
    }
}

/* The lowest byte that has been written since. */
static inline __attribute__((always_inline)) const uint8_t *deepest_byte(void) {
    const uint8_t *byte = stack_limit;
    while (*(const volatile uint8_t *)byte == STACK_PAINT) {
        byte++;
    }
    return byte;
}

#endif
