#include "keccakf1600.h"
#include "timing.h"

void time_symmetric_kernels(void) {
    static uint64_t state[25];
    TIME("Keccak-f1600", KeccakF1600_StatePermute(state));
}
