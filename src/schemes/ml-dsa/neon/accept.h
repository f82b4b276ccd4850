/* What ml-common/ref/accept.h describes, for candidates of 23 bits. */
#ifndef ACCEPT_H
#define ACCEPT_H

#include "packing.h"

#define RUN ((size_t)16) /* candidates, of three bytes each. Their last load reads 4 bytes more */

/* One candidate in a thousand is q or more. This stops before a run that holds one. */
INLINE size_t accept_quickly(poly *out, size_t count, const uint8_t **bytes, const uint8_t *end) {
    while ((size_t)(end - *bytes) >= 3 * RUN + 4 && count + RUN <= ML_N) {
        vector largest = splat32(0);
        UNROLLED for (size_t k = 0; k < RUN; k += WORDS) {
            vector values = read_four(*bytes + 3 * k, 0, 24) & 0x7FFFFF;
            store(out->at + count + k, values);
            largest = vmaxq_s32(largest, values);
        }
        if (vmaxvq_s32(largest) >= ML_Q) {
            break;
        }
        *bytes += 3 * RUN;
        count += RUN;
    }
    return count;
}

#endif
