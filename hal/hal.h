/* What a program may ask of its platform. All but the two on bytes are pqm4's. */
#ifndef HAL_H
#define HAL_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The benchmark clock is slow enough for flash to need no wait states. */
enum clock_mode { CLOCK_FAST, CLOCK_BENCHMARK };

void hal_setup(enum clock_mode mode);

/* Sends the text and a line feed. */
void hal_send_str(const char *text);

void hal_send_byte(uint8_t byte);

/* Waits for one byte. Returns -1 if none can come any more. */
int hal_receive_byte(void);

/* Cycles on a board, ticks elsewhere. On a board, calls must be under 2^32 cycles apart. */
uint64_t hal_get_time(void);

/* Bytes of stack that are still free. */
size_t hal_get_stack_size(void);

/* Paints the free stack. hal_checkstack then returns how deep the caller's callees have written. */
void hal_spraystack(void);
size_t hal_checkstack(void);

#define HAL_STACK_PAINT 0xA5

#ifdef __cplusplus
}
#endif

#endif
