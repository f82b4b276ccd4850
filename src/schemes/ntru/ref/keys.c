/* The keys that the fixed-weight sampler sorts, in portable C. */
#include "backend.h"

#include <string.h>

#include "bits.h"

#if !NTRU_HRSS
void read_sort_keys(int32_t *keys, const uint8_t *in) {
    for (size_t i = 0; i < STORED; i += 4, in += 4 * SORT_KEY_BITS / 8) {
        uint16_t halves[8];
        bits_unpack(halves, in, 8, SORT_KEY_BITS / 2);
        for (size_t k = 0; k < 4; k++) {
            uint32_t key = (uint32_t)halves[2 * k] << 2 | (uint32_t)halves[2 * k + 1] << 17;
            memcpy(&keys[i + k], &key, sizeof key);
        }
    }
}
#endif
