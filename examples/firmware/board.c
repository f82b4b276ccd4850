#include "board.h"

#include <string.h>

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define CPACR REGISTER(0xE000ED88)
#define SYSTICK_CONTROL REGISTER(0xE000E010)
#define SYSTICK_RELOAD REGISTER(0xE000E014)

enum { WRITE_TEXT = 0x04, EXIT = 0x18, SUCCESS = 0x20026, FAILURE = 0x20023 }; /* semihosting */

extern uint8_t data_image[], data_start[], data_end[], bss_start[];
volatile uint32_t ticks;

int main(void);
void reset(void);

static void ask_host(uint32_t request, uintptr_t argument) {
    register uint32_t r0 __asm__("r0") = request;
    register uintptr_t r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xAB" : "+r"(r0) : "r"(r1) : "memory");
}

void print(const char *text) {
    ask_host(WRITE_TEXT, (uintptr_t)text);
}

void print_number(uint32_t number) {
    char digits[11] = {0}, *first = &digits[sizeof digits - 1];
    do {
        *--first = (char)('0' + number % 10);
        number /= 10;
    } while (number);
    print(first);
}

void start_timer(void) {
    SYSTICK_RELOAD = 2500;
    SYSTICK_CONTROL = 7; /* on, with its interrupt, from the core's clock */
}

/* It uses the FPU, as the interrupted code does. The core saves s0 to s15 by itself. */
static void tick(void) {
#ifdef __ARM_FP
    __asm__ volatile("vmov s0, %0\n\tvmov s15, %0" : : "r"(ticks) : "s0", "s15");
#endif
    ticks++;
}

static void fault(void) {
    print("the processor faulted\n");
    ask_host(EXIT, FAILURE);
}

/* Without an FPU in the build it stays off, so any use of it would fault. */
void reset(void) {
#ifdef __ARM_FP
    CPACR |= UINT32_C(0xF) << 20;
    __asm__ volatile("dsb\n\tisb" ::: "memory");
#endif
    memcpy(data_start, data_image, (uintptr_t)data_end - (uintptr_t)data_start);
    memset(bss_start, 0, (uintptr_t)stack_limit - (uintptr_t)bss_start);
    ask_host(EXIT, main() == 0 ? SUCCESS : FAILURE);
}

__attribute__((section(".vectors"), used)) static const struct {
    void *stack;
    void (*handlers[15])(void);
} vectors = {stack_top, {reset, fault, fault, fault, fault, fault, [14] = tick}};
