/* A sorting network in portable C. */
#include "backend.h"

#if !NTRU_HRSS

/* The keys use all 32 bits, so their difference needs more. */
static void order(int32_t *low, int32_t *high) {
    uint32_t swap = ct_mask_negative((uint32_t)((uint64_t)((int64_t)*high - *low) >> 32));
    int32_t change = (*low ^ *high) & -(int32_t)(swap & 1);
    *low ^= change;
    *high ^= change;
}

/* A bitonic network whose comparators all point one way, so that it serves any length. */
void sort_keys(int32_t *keys) {
    for (size_t block = 2; block < 2 * STORED; block *= 2) {
        for (size_t gap = block / 2; gap > 0; gap /= 2) {
            size_t partner = gap == block / 2 ? block - 1 : gap;
            for (size_t i = 0; i < STORED; i++) {
                if ((i & gap) != 0) {
                    order(&keys[i ^ partner], &keys[i]);
                }
            }
        }
    }
}

#endif
