/* What newlib asks of a system, so that other people's code may call malloc, printf, assert and
 * abort. Our own code calls none of them, and the linker drops all that is not called. */
#include "board.h"

#include <string.h>
#include <sys/stat.h>

#define REPLACEABLE __attribute__((weak))
#define STACK_RESERVE 256 /* bytes that the heap leaves below the stack pointer */

uint8_t *heap_end = stack_limit;

static void send(const char *text) {
    for (; *text; text++) {
        hal_send_byte((uint8_t)*text);
    }
}

static void send_number(unsigned number) {
    unsigned power = 1;
    while (number / power >= 10) {
        power *= 10;
    }
    for (; power > 0; power /= 10) {
        hal_send_byte((uint8_t)('0' + number / power % 10));
    }
}

static __attribute__((noreturn)) void stop(const char *last_words) {
    send(last_words);
    send("\n#\n");
    board_halt(1);
}

/* NOLINTBEGIN(*-reserved-identifier,cert-dcl*,*-inconsistent-declaration-parameter-name) */

REPLACEABLE void *_sbrk(ptrdiff_t increment) {
    uintptr_t sp = (uintptr_t)__builtin_frame_address(0), top = (uintptr_t)stack_top;
    uintptr_t limit = (sp < top ? sp : top) - STACK_RESERVE;
    if (increment > (ptrdiff_t)(limit - (uintptr_t)heap_end)) {
        stop("\nERROR malloc has run out of RAM");
    }
    heap_end += increment;
    return heap_end - increment;
}

/* Each line starts with "> ", so that the runners never take it for part of the report. */
REPLACEABLE int _write(int file, const char *text, int length) {
    (void)file;
    for (int i = 0; i < length; i++) {
        if (i == 0 || text[i - 1] == '\n') {
            send("> ");
        }
        hal_send_byte((uint8_t)text[i]);
    }
    if (length > 0 && text[length - 1] != '\n') {
        send("\n");
    }
    return length;
}

/* A terminal, so that newlib writes whole lines. */
REPLACEABLE int _fstat(int file, struct stat *status) {
    (void)file;
    memset(status, 0, sizeof *status);
    status->st_mode = S_IFCHR;
    return 0;
}

REPLACEABLE int _isatty(int file) {
    (void)file;
    return 1;
}

REPLACEABLE void __assert_func(const char *file, int line, const char *function, const char *text) {
    const char *slash = strrchr(file, '/');
    send("\nERROR assert(");
    send(text);
    send(") failed in ");
    send(function ? function : "a function");
    send(" (");
    send(slash ? slash + 1 : file);
    send(":");
    send_number((unsigned)line);
    stop(")");
}

REPLACEABLE void abort(void) {
    stop("\nERROR the code called abort");
}

REPLACEABLE void exit(int status) {
    send("\nERROR the code called exit with status ");
    send_number((unsigned)status & 0xFF);
    stop("");
}

#define UNAVAILABLE(name, what)                                                                    \
    REPLACEABLE int name(void) {                                                                   \
        stop("\nERROR the code asked for " what ", which a board does not have (" #name ")");      \
    }

UNAVAILABLE(_open, "a file")
UNAVAILABLE(_close, "a file")
UNAVAILABLE(_read, "a file")
UNAVAILABLE(_lseek, "a file")
UNAVAILABLE(_gettimeofday, "the time of day")
UNAVAILABLE(_times, "a process's clock")
UNAVAILABLE(_getpid, "a process")
UNAVAILABLE(_kill, "a process")

/* NOLINTEND(*-reserved-identifier,cert-dcl*,*-inconsistent-declaration-parameter-name) */
