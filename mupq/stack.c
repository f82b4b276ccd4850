/* Measures how deep each operation of a real exchange writes into the stack. */
#include "exchange.h"

#define MEASURE_STACK(name, call)                                                                  \
    hal_spraystack();                                                                              \
    (call);                                                                                        \
    report_number(name " stack usage:", hal_checkstack())

int main(void) {
    report_begin(CLOCK_FAST);
    EXCHANGE(MEASURE_STACK);
    return report_end();
}
