/* The keys that the fixed-weight sampler sorts. The sort itself is in networks.S. */
#include "backend.h"

#if !NTRU_HRSS
void read_sort_keys(int32_t *keys, const uint8_t *in) {
    unpack_sort_keys(keys, in);
}
#endif
