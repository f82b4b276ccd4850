#include "sample.h"

#include "accept.h"
#include "numbered.h"
#include "stream.h"

#define AT_ONCE 3 /* streams of the matrix on the queue */

/* One entry of the matrix, on its way. */
typedef struct {
    poly *entry; /* NULL until the stream is first used */
    uint8_t input[SEED_BYTES + 2];
    uint8_t bytes[5 * SHAKE128_RATE];
} entry_stream;

/* CoeffFromThreeBytes (algorithm 14), for each three bytes. A candidate is stored, and kept by
 * counting it. */
static size_t accept_below_q(poly *out, size_t count, const uint8_t *bytes, size_t length) {
    const uint8_t *end = bytes + length;
    while (bytes < end && count < ML_N) {
        count = accept_quickly(out, count, &bytes, end);
        for (size_t k = 0; k < 16 && bytes < end && count < ML_N; k++, bytes += 3) {
            out->at[count] = bytes[0] | bytes[1] << 8 | (bytes[2] & 0x7F) << 16;
            count += out->at[count] < ML_Q;
        }
    }
    return count;
}

static void start_entry(entry_stream *stream, poly *entry, const uint8_t *seed, size_t number,
                        hash_queue *queue) {
    stream->entry = entry;
    numbered(stream->input, seed, SEED_BYTES, number);
    ct_declassify(stream->input, SEED_BYTES); /* the seed is part of the public key */
    queue_shake128(queue, stream->bytes, sizeof stream->bytes, stream->input, sizeof stream->input);
}

/* RejNTTPoly (algorithm 30). */
static void finish_entry(const entry_stream *stream, hash_queue *queue) {
    if (stream->entry != NULL) {
        queue_wait(queue, stream->bytes);
        sample_shake128(stream->entry, accept_below_q, stream->bytes, sizeof stream->bytes,
                        stream->input, sizeof stream->input);
    }
}

static size_t next_turn(size_t turn) {
    return turn + 1 < AT_ONCE ? turn + 1 : 0;
}

/* The streams take turns: each finishes its entry, and starts on the next that is free. */
void sample_matrix(poly *entries, size_t first_row, size_t rows, const uint8_t *seed,
                   hash_queue *queue) {
    entry_stream streams[AT_ONCE];
    size_t turn = 0;

    for (size_t i = 0; i < AT_ONCE; i++) {
        streams[i].entry = NULL;
    }
    for (size_t row = first_row; row < first_row + rows; row++) {
        for (size_t column = 0; column < ML_L; column++) {
            finish_entry(&streams[turn], queue);
            start_entry(&streams[turn], entries++, seed, row << 8 | column, queue);
            turn = next_turn(turn);
        }
    }
    for (size_t i = 0; i < AT_ONCE; i++) {
        finish_entry(&streams[turn], queue);
        turn = next_turn(turn);
    }
}
