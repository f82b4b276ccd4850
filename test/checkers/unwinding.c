/* Single-steps through the x86-64 assembly, and unwinds to main from every instruction. */
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <unwind.h>

#define TRAP_FLAG "0x100"

void anyring_avx2_KeccakF1600_StatePermute(uint64_t *state);
void anyring_avx2_keccak_permute_side_by_side(uint64_t *states);

static volatile uintptr_t goal;
static volatile int steps, arrivals;

static _Unwind_Reason_Code look(struct _Unwind_Context *context, void *unused) {
    (void)unused;
    arrivals += _Unwind_GetIP(context) == goal;
    return _URC_NO_REASON;
}

static void step(int signal_number) {
    (void)signal_number;
    steps++;
    _Unwind_Backtrace(look, NULL); /* NOLINT: nothing else runs, so any function is safe here */
}

static __attribute__((noinline)) void traced(void (*permute)(uint64_t *)) {
    static uint64_t states[25 * 4];
    goal = (uintptr_t)__builtin_return_address(0);
    __asm__ volatile("pushf; orq $" TRAP_FLAG ", (%%rsp); popf" ::: "memory", "cc");
    permute(states);
    __asm__ volatile("pushf; andq $~" TRAP_FLAG ", (%%rsp); popf" ::: "memory", "cc");
}

int main(void) {
    (void)signal(SIGTRAP, step);
    traced(anyring_avx2_KeccakF1600_StatePermute);
    traced(anyring_avx2_keccak_permute_side_by_side);
    printf("%d %d\n", steps, arrivals);
    return 0;
}
