/* Each function of the API ends by clearing the scratch registers, and wiping all the stack that
 * its operation used. The registers go first, since the wipe may itself enter the dynamic linker.
 */
#ifndef WIPE_H
#define WIPE_H

#include "ct.h"
#include "frame_bytes.h"

/* A back end gives the bytes of each operation's buffers. This adds the frames. */
#define FRAME_BYTES ANYRING_FRAME_BYTES(BACKEND_M4_FRAME_BYTES)

#define ct_clear_registers NAMESPACE(ct_clear_registers)
CT_NOINLINE void ct_clear_registers(void);

#if defined(__GNUC__) && defined(__thumb2__)

/* Zeroes this many bytes below the stack pointer, rounded up to 8 and at least 64. It has no frame
 * of its own. The first pass of 64 bytes is the lowest, and the others end at the stack pointer. */
static inline __attribute__((always_inline)) void wipe_below(size_t bytes) {
    size_t step = ((bytes + 7) / 8 * 8 - 1) % 64 + 1;
    uint8_t *top, *next;
    __asm__ volatile("mov %[top], sp\n\t"
                     "sub %[next], %[top], %[bytes]\n\t"
                     "mov sp, %[next]\n"
                     "1:\n\t"
                     ".irp offset, 0, 4, 8, 12, 16, 20, 24, 28, 32, 36, 40, 44, 48, 52, 56, 60\n\t"
                     "str %[zero], [%[next], #\\offset]\n\t"
                     ".endr\n\t"
                     "add %[next], %[step]\n\t"
                     "movs %[step], #64\n\t"
                     "cmp %[next], %[top]\n\t"
                     "bne 1b\n\t"
                     "mov sp, %[top]"
                     : [top] "=&r"(top), [next] "=&l"(next), [step] "+&l"(step)
                     : [bytes] "r"((bytes + 7) / 8 * 8), [zero] "l"(0)
                     : "cc", "memory");
}

/* Runs the statement, whose buffers take `bytes`, and wipes them. */
#define RUN_AND_WIPE(statement, bytes)                                                             \
    do {                                                                                           \
        statement;                                                                                 \
        ct_clear_registers();                                                                      \
        wipe_below((bytes) + FRAME_BYTES);                                                         \
    } while (0)

#else

/* Zeroes this many bytes below the caller's frame, where its earlier callees kept theirs. */
#define ct_wipe_stack NAMESPACE(ct_wipe_stack)
void ct_wipe_stack(size_t bytes);

/* The same. This wipe cannot reach the padding of its own frame, so the statement runs below a gap
 * of that size. */
#define RUN_AND_WIPE(statement, bytes)                                                             \
    do {                                                                                           \
        {                                                                                          \
            volatile size_t gap[ct_barrier(16)];                                                   \
            gap[0] = 0;                                                                            \
            statement;                                                                             \
            ct_clear_registers();                                                                  \
            (void)gap[0];                                                                          \
        }                                                                                          \
        ct_wipe_stack((bytes) + FRAME_BYTES);                                                      \
    } while (0)

#endif

#endif
