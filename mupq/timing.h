#ifndef TIMING_H
#define TIMING_H

#include "report.h"

/* Runs the statement once, and reports "<name> cycles:". The name is a string literal. */
#define TIME(name, ...)                                                                            \
    do {                                                                                           \
        uint64_t time_before = hal_get_time();                                                     \
        __VA_ARGS__;                                                                               \
        report_number(name " cycles:", hal_get_time() - time_before);                              \
    } while (0)

/* benchmarks/kernels/symmetric.c defines the first, and benchmarks/kernels/<family>.c the second.
 */
void time_symmetric_kernels(void);
void time_scheme_kernels(void);

#endif
