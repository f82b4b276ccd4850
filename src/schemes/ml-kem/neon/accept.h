/* What ml-common/ref/accept.h describes, for candidates of 12 bits. */
#ifndef ACCEPT_H
#define ACCEPT_H

#include "compaction.h"
#include "fields.h"
#include "ring.h"

#define GROUP_BYTES 12 /* hold a vector of candidates, whose load reads 4 more */
#define MOST_GROUPS 4  /* at once, to hide the latency of adding across lanes */

/* In each vector the candidates below q move to the front. All lanes are stored, and those counted.
 */
INLINE size_t accept_groups(poly *out, size_t count, const uint8_t *bytes, size_t groups) {
    const uint16x8_t lane_bits = {1, 2, 4, 8, 16, 32, 64, 128};
    vector values[MOST_GROUPS];
    size_t kept[MOST_GROUPS]; /* a bit for each lane */

    UNROLLED for (size_t k = 0; k < groups; k++) {
        values[k] = shift_right16(fields_read(bytes + GROUP_BYTES * k, 0, 12), 4);
        kept[k] = vaddvq_u16(vcltq_u16((uint16x8_t)values[k], vdupq_n_u16(ML_Q)) & lane_bits);
    }
    UNROLLED for (size_t k = 0; k < groups; k++) {
        store(out->at + count, shuffle_bytes(values[k], load(compaction[kept[k]])));
        count += compaction_count[kept[k]];
    }
    return count;
}

INLINE size_t accept_while_room(poly *out, size_t count, const uint8_t **bytes, const uint8_t *end,
                                size_t groups) {
    while ((size_t)(end - *bytes) >= GROUP_BYTES * groups + 4 && count + LANES * groups <= ML_N) {
        count = accept_groups(out, count, *bytes, groups);
        *bytes += GROUP_BYTES * groups;
    }
    return count;
}

INLINE size_t accept_quickly(poly *out, size_t count, const uint8_t **bytes, const uint8_t *end) {
    count = accept_while_room(out, count, bytes, end, MOST_GROUPS);
    return accept_while_room(out, count, bytes, end, 1);
}

#endif
