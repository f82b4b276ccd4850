/* Ticks of the time-stamp counter, or else nanoseconds. Define _DEFAULT_SOURCE first. */
#ifndef HOST_CLOCK_H
#define HOST_CLOCK_H

#include <stdint.h>
#include <time.h>

static inline uint64_t anyring_now(void) {
#ifdef __x86_64__
    __builtin_ia32_lfence();
    return __builtin_ia32_rdtsc();
#else
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_RAW, &now); /* macOS rounds CLOCK_MONOTONIC to microseconds */
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
#endif
}

#endif
