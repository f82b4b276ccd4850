/* Times the kernels that the files of benchmarks/kernels/ name. */
#include "timing.h"

/* For implementations that name none. */
__attribute__((weak)) void time_scheme_kernels(void) {}
__attribute__((weak)) void time_symmetric_kernels(void) {}

int main(void) {
    report_begin(CLOCK_BENCHMARK);
    for (int i = 0; i < MUPQ_ITERATIONS; i++) {
        time_scheme_kernels();
        time_symmetric_kernels();
        hal_send_str("+");
    }
    return report_end();
}
