/* Times each operation, and the part of it that is spent in SHA-3, SHA-2 and AES. */
#include "exchange.h"
#include "timing.h"

unsigned long long hash_cycles; /* the profiled libsymcrypto adds to it */

#define TIME_HASHING(name, call)                                                                   \
    hash_cycles = 0;                                                                               \
    TIME(name, call);                                                                              \
    report_number(name " hash cycles:", hash_cycles)

int main(void) {
    report_begin(CLOCK_BENCHMARK);
    for (int i = 0; i < MUPQ_ITERATIONS; i++) {
        EXCHANGE(TIME_HASHING);
        hal_send_str("+");
    }
    return report_end();
}
