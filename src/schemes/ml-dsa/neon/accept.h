/* What ml-common/ref/accept.h describes, for candidates of 23 bits. */
#ifndef ACCEPT_H
#define ACCEPT_H

#include "packing.h"

#define LONG_RUN ((size_t)32) /* candidates, of three bytes each */

/* One candidate in a thousand is q or more. This stops before a run that holds one. A run's last
 * load reads 4 bytes beyond it. */
INLINE size_t accept_runs(poly *out, size_t count, const uint8_t **bytes, const uint8_t *end,
                          size_t run) {
    const uint8_t *in = *bytes;

    for (; (size_t)(end - in) >= 3 * run + 4 && count + run <= ML_N; in += 3 * run, count += run) {
        vector values[LONG_RUN / WORDS], largest[2];
        UNROLLED for (size_t k = 0; k < run / WORDS; k++) {
            values[k] = read_four(in + 3 * WORDS * k, 0, 24) & 0x7FFFFF;
            largest[k % 2] = k < 2 ? values[k] : vmaxq_s32(largest[k % 2], values[k]);
        }
        UNROLLED for (size_t k = 0; k < run / WORDS; k++) {
            store(out->at + count + WORDS * k, values[k]);
        }
        if (vmaxvq_s32(vmaxq_s32(largest[0], largest[1])) >= ML_Q) {
            break;
        }
    }
    *bytes = in;
    return count;
}

INLINE size_t accept_quickly(poly *out, size_t count, const uint8_t **bytes, const uint8_t *end) {
    count = accept_runs(out, count, bytes, end, LONG_RUN);
    return accept_runs(out, count, bytes, end, 2 * WORDS);
}

#endif
