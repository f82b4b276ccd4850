/* NTRU's steps with AVX2. */
#include "backend.h"

#include "divsteps_vector.h"
#include "fields.h"
#include "toeplitz_vector.h"

#define VECTORS (PADDED / LANES)
#define PADDED_BYTES (PADDED * NTRU_Q_BITS / 8)

void pack_modulo_q(uint8_t *out, const poly *a) {
    uint8_t bytes[PADDED_BYTES + FIELDS_SLACK];

    for (size_t i = 0; i < VECTORS; i++) {
        vector stored = _mm256_cmpgt_epi16(splat16((int)(STORED - LANES * i)), lane_numbers());
        fields_write(bytes + 2 * i * NTRU_Q_BITS, a->vectors[i] & stored & splat16(NTRU_Q - 1),
                     NTRU_Q_BITS);
    }
    memcpy(out, bytes, POLY_BYTES);
}

void unpack_modulo_q(poly *out, const uint8_t *in) {
    const size_t whole = 2 * (VECTORS - 1) * NTRU_Q_BITS;
    uint8_t last[2 * NTRU_Q_BITS] = {0};

    memcpy(last, in + whole, POLY_BYTES - whole);
    for (size_t i = 0; i < VECTORS; i++) {
        vector fields = fields_read(i + 1 < VECTORS ? in + 2 * i * NTRU_Q_BITS : last, NTRU_Q_BITS);
        out->vectors[i] = _mm256_srai_epi16(fields, 16 - NTRU_Q_BITS);
    }
    poly_clear_from(out, STORED);
}

#if !NTRU_HRSS
#include "sort_vector.h"

/* Four keys fill 15 bytes. Each is the rest of one word and the start of the next. */
void read_sort_keys(int32_t *keys, const uint8_t *in) {
    const vector up = _mm256_setr_epi32(2, 4, 6, 8, 2, 4, 6, 8);

    for (size_t i = 0; i < STORED; i += WORDS, in += SORT_KEY_BITS) {
        vector words = load_halves(in, in + SORT_KEY_BITS / 2);
        vector rests =
            _mm256_srlv_epi32(_mm256_slli_si256(words, 4), _mm256_sub_epi32(splat32(32), up));
        store(keys + i, (_mm256_sllv_epi32(words, up) | rests) & splat32(-4));
    }
}
#endif
