/* What ml-common/ref/accept.h describes, for candidates of 23 bits. */
#ifndef ACCEPT_H
#define ACCEPT_H

#include "wide_fields.h"

#define RUN ((size_t)16) /* candidates, of three bytes each */

/* One candidate in a thousand is q or more. This stops before a run that holds one. */
INLINE size_t accept_quickly(poly *out, size_t count, const uint8_t **bytes, const uint8_t *end) {
    const vector mask = splat32(0x7FFFFF);

    while ((size_t)(end - *bytes) >= 3 * RUN && count + RUN <= ML_N) {
        vector first = read_eight(*bytes, 24) & mask;
        vector second = read_eight(*bytes + 3 * WORDS, 24) & mask;
        vector largest = _mm256_max_epi32(first, second);
        if (_mm256_movemask_epi8(_mm256_cmpgt_epi32(largest, splat32(ML_Q - 1))) != 0) {
            break;
        }
        store(out->at + count, first);
        store(out->at + count + WORDS, second);
        *bytes += 3 * RUN;
        count += RUN;
    }
    return count;
}

#endif
