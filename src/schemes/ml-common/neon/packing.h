/* What ref/packing.h describes, eight fields at a time. */
#ifndef PACKING_H
#define PACKING_H

#include "fields.h"
#include "words.h"

#define NARROW 14 /* the widest field that goes through 16-bit lanes */

#if ML_COEFFICIENT_BITS == 16

#include "compaction.h"

INLINE vector read_eight(const coefficient *a) {
    return load(a);
}

INLINE void write_eight(coefficient *a, vector fields) {
    store(a, fields);
}

/* Eight candidates of 12 bits at a time. Those below q move to the front, and all are stored. */
INLINE size_t accept_quickly(poly *out, size_t count, const uint8_t **bytes, const uint8_t *end) {
    const uint16x8_t bits = {1, 2, 4, 8, 16, 32, 64, 128};
    UNROLLED for (ptrdiff_t groups = 4; groups > 0; groups -= 3) {
        for (; end - *bytes >= 12 * groups + 4 && count + LANES * (size_t)groups <= ML_N;
             *bytes += 12 * groups) {
            vector values[4];
            size_t kept[4];
            UNROLLED for (ptrdiff_t k = 0; k < groups; k++) {
                values[k] = shift_right16(fields_read(*bytes + 12 * k, 0, 12), 4);
                kept[k] = vaddvq_u16(vcltq_u16((uint16x8_t)values[k], vdupq_n_u16(ML_Q)) & bits);
            }
            UNROLLED for (ptrdiff_t k = 0; k < groups; k++) {
                store(out->at + count, shuffle_bytes(values[k], load(compaction[kept[k]])));
                count += compaction_count[kept[k]];
            }
        }
    }
    return count;
}

#else

INLINE vector read_eight(const coefficient *a) {
    return (vector)vuzp1q_s16((int16x8_t)load(a), (int16x8_t)load(a + WORDS));
}

INLINE void write_eight(coefficient *a, vector fields) {
    store(a, (vector)vmovl_u16(vget_low_u16((uint16x8_t)fields)));
    store(a + WORDS, (vector)vmovl_high_u16((uint16x8_t)fields));
}

/* Four fields of up to 24 bits, the first at this bit of the 16 bytes. */
INLINE vector read_four(const uint8_t *in, int first, int width) {
    const int32x4_t starts = first + width * (int32x4_t){0, 1, 2, 3};
    const int32x4_t indices = (starts >> 3) * 0x01010101 + 0x03020100;
    uint32x4_t words = (uint32x4_t)shuffle_bytes(load(in), indices);
    return (vector)vshlq_u32(words, -(starts & 7)) & ((1 << width) - 1);
}

/* Sixteen candidates of 23 bits at a time, until one is q or more. */
INLINE size_t accept_quickly(poly *out, size_t count, const uint8_t **bytes, const uint8_t *end) {
    for (; end - *bytes >= 36 + VECTOR_SIZE && count + 16 <= ML_N; *bytes += 48, count += 16) {
        vector largest = splat32(0);
        UNROLLED for (size_t k = 0; k < 4; k++) {
            vector values = read_four(*bytes + 12 * k, 0, 24) & 0x7FFFFF;
            store(out->at + count + WORDS * k, values);
            largest = vmaxq_s32(largest, values);
        }
        if (vmaxvq_s32(largest) >= ML_Q) {
            break;
        }
    }
    return count;
}

#endif

INLINE void pack(uint8_t *out, const poly *a, int width) {
    if (width > NARROW) {
        pack_by_words(out, a, width);
        return;
    }
    uint8_t bytes[POLY_BYTES(NARROW) + FIELDS_SLACK];
    INTERLEAVED for (size_t i = 0; i < ML_N / LANES; i++) {
        fields_write(bytes + i * FIELDS_BYTES(width), read_eight(a->at + LANES * i), width);
    }
    memcpy(out, bytes, POLY_BYTES(width));
}

INLINE void unpack(poly *a, const uint8_t *in, int width) {
#if ML_COEFFICIENT_BITS == 32
    if (width > NARROW) {
        INTERLEAVED for (size_t i = 0; i < ML_N; i += LANES, in += width) {
            store(a->at + i, read_four(in, 0, width));
            store(a->at + i + WORDS, read_four(in + width - 16, 128 - 4 * width, width));
        }
        return;
    }
#endif
    uint8_t padded[POLY_BYTES(8) + FIELDS_SLACK];
    if (width < 8) {
        store(padded + POLY_BYTES(width), splat32(0));
        in = memcpy(padded, in, POLY_BYTES(width));
    }
    UNROLLED for (size_t i = 0; i < ML_N / LANES; i++) {
        write_eight(a->at + LANES * i, shift_right16(fields_read(in, i, width), 16 - width));
    }
}

#endif
