/* The HAL of an ordinary process: standard input and output stand for the serial line. */
#define _DEFAULT_SOURCE
#include "hal.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "clock.h"

#define STACK_BYTES ((size_t)1 << 20) /* how much is painted */

static volatile uint8_t *painted;
static FILE *line;

static FILE *serial_line(void) {
    return line ? line : stdout;
}

void hal_setup(enum clock_mode mode) {
    /* The runners ask for this, so that a printf in the code under test cannot garble the report.
     */
    if (!line && getenv("ANYRING_PRINTF_TO_STDERR")) {
        int report = dup(STDOUT_FILENO);
        line = report < 0 ? NULL : fdopen(report, "w");
        (void)dup2(STDERR_FILENO, STDOUT_FILENO);
        (void)setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    }
    /* Nothing is lost in a crash, except in benchmarks, where writing would disturb the caches. */
    (void)setvbuf(serial_line(), NULL, mode == CLOCK_FAST ? _IOLBF : _IOFBF, BUFSIZ);
}

void hal_send_str(const char *text) {
    (void)fputs(text, serial_line());
    hal_send_byte('\n');
}

void hal_send_byte(uint8_t byte) {
    (void)putc(byte, serial_line());
}

int hal_receive_byte(void) {
    return getchar();
}

uint64_t hal_get_time(void) {
    return anyring_now();
}

size_t hal_get_stack_size(void) {
    return STACK_BYTES;
}

/* The array lies where the caller's next callee will put its frames. */
void hal_spraystack(void) {
    volatile uint8_t area[STACK_BYTES];
    for (size_t i = 0; i < STACK_BYTES; i++) {
        area[i] = HAL_STACK_PAINT;
    }
    __asm__ volatile("" : "=r"(painted) : "0"(area));
}

size_t hal_checkstack(void) {
    size_t untouched = 0;
    while (untouched < STACK_BYTES && painted[untouched] == HAL_STACK_PAINT) {
        untouched++;
    }
    return STACK_BYTES - untouched;
}
