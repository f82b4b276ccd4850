/* Times each operation. */
#include "exchange.h"
#include "timing.h"

int main(void) {
    report_begin(CLOCK_BENCHMARK);
    for (int i = 0; i < MUPQ_ITERATIONS; i++) {
        EXCHANGE(TIME);
        hal_send_str("+");
    }
    return report_end();
}
