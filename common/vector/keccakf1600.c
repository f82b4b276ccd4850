/* Everything round the generated permutations, for a 64-bit machine whose state is its bytes. */
#include "keccak_queue.h"

#include <string.h>

#if defined(__OPTIMIZE__) /* else GCC warns that it ignores them */
#define ROLLED _Pragma("GCC unroll 1")
#define UNROLLED _Pragma("GCC unroll 25")
#else
#define ROLLED
#define UNROLLED
#endif

#if defined(__aarch64__)
#define ADDS_IN_GROUPS 1
#else
#define ADDS_IN_GROUPS 0 /* on a Zen 3 they make a long hash 3% slower */
#endif

/* The fewest jobs that are worth a shared permutation. Two on plain Neon gain an eighth in the
 * model of the Cortex-A72, and take 1.44 times as long in that of the A55. */
#define FEWEST_SHARING (KECCAK_JOBS == 3 ? 3 : 2)

/* Keeps a loop to one lane at a time. A wider access would wait for the narrow stores before it. */
SYMMETRIC_INLINE uint64_t scalar(uint64_t lane) {
    __asm__("" : "+r"(lane));
    return lane;
}

/* Copies or adds `count` lanes, at most 8. All loads come first, for a core that issues in order.
 * The strides are in lanes. */
SYMMETRIC_INLINE void move_group(uint8_t *out, size_t out_stride, const uint8_t *in,
                                 size_t in_stride, size_t count, int adds) {
    uint64_t lanes[8] = {0}, before[8] = {0};

    UNROLLED for (size_t i = 0; i < count; i++) {
        memcpy(&lanes[i], in + 8 * in_stride * i, 8);
        if (adds) {
            memcpy(&before[i], out + 8 * out_stride * i, 8);
        }
    }
    UNROLLED for (size_t i = 0; i < count; i++) {
        lanes[i] = scalar(lanes[i] ^ before[i]);
        memcpy(out + 8 * out_stride * i, &lanes[i], 8);
    }
}

SYMMETRIC_INLINE void move_lanes(void *to, size_t out_stride, const void *from, size_t in_stride,
                                 size_t count, int adds) {
    const uint8_t *in = from;
    uint8_t *out = to;

#define MOVE_GROUPS(size)                                                                          \
    ROLLED for (; count >= (size); count -= (size)) {                                              \
        move_group(out, out_stride, in, in_stride, size, adds);                                    \
        in += 8 * in_stride * (size);                                                              \
        out += 8 * out_stride * (size);                                                            \
    }
    if (!adds || ADDS_IN_GROUPS) {
        MOVE_GROUPS(8)
        MOVE_GROUPS(4)
    }
    MOVE_GROUPS(1)
#undef MOVE_GROUPS
}

#define copy_lanes(...) move_lanes(__VA_ARGS__, 0)
#define add_lanes(...) move_lanes(__VA_ARGS__, 1)

void KeccakF1600_StateXORBytes(uint64_t *state, const uint8_t *in, unsigned int offset,
                               unsigned int length) {
    uint8_t *bytes = (uint8_t *)state + offset;

    add_lanes(bytes, 1, in, 1, length / 8);
    ROLLED for (size_t i = length / 8 * 8; i < length; i++) {
        bytes[i] ^= in[i];
    }
}

void KeccakF1600_StateExtractBytes(const uint64_t *state, uint8_t *out, unsigned int offset,
                                   unsigned int length) {
    memcpy(out, (const uint8_t *)state + offset, length);
}

/* What a job does before a permutation. Its lanes lie `stride` apart. */
SYMMETRIC_INLINE void absorb_block(keccak_job *job, uint64_t *lanes, size_t stride) {
    if (job->suffix == 0) {
        return;
    }
    const uint8_t *in = job->in;
    size_t taken = job->in_left < job->rate ? job->in_left : job->rate;
    add_lanes(lanes, stride, in, 1, taken / 8);
    if (taken < job->rate) {
        uint64_t lane = job->suffix;
        for (size_t i = taken; i % 8 != 0; i--) {
            lane = lane << 8 | in[i - 1];
        }
        lanes[stride * (taken / 8)] ^= lane;
        lanes[stride * (job->rate / 8 - 1)] ^= UINT64_C(1) << 63;
        job->suffix = 0;
    }
    job->in += taken;
    job->in_left -= taken;
}

/* Ends a job that only absorbs, once less than a block is left. */
static void hand_back(keccak_job *job, const uint64_t *lanes, size_t stride) {
    copy_lanes(job->sponge->state, 1, lanes, stride, KECCAK_LANES);
    job->sponge->position = (unsigned int)job->in_left;
    KeccakF1600_StateXORBytes(job->sponge->state, job->in, 0, job->sponge->position);
    job->sponge = NULL;
    job->suffix = 0;
    job->out_left = 0;
}

/* What it does after one. */
SYMMETRIC_INLINE void squeeze_block(keccak_job *job, const uint64_t *lanes, size_t stride) {
    if (job->sponge != NULL && job->in_left < job->rate) {
        hand_back(job, lanes, stride);
    } else if (job->sponge != NULL) {
        job->suffix = SHAKE_SUFFIX; /* any but zero, so that it takes its next whole block */
    }
    if (job->suffix != 0 || job->out_left == 0) {
        return;
    }
    uint8_t *out = job->out;
    size_t given = job->out_left < job->rate ? job->out_left : job->rate;
    copy_lanes(out, 1, lanes, stride, given / 8);
    ROLLED for (size_t i = given / 8 * 8; i < given; i++) {
        out[i] = (uint8_t)(lanes[stride * (i / 8)] >> 8 * (i % 8));
    }
    job->out += given;
    job->out_left -= given;
}

static void finish_alone(keccak_queue *queue, size_t index) {
    uint64_t state[KECCAK_LANES];

    copy_lanes(state, 1, (uint64_t *)queue->states + index, KECCAK_COLUMNS, KECCAK_LANES);
    while (queue->jobs[index].out_left > 0) {
        absorb_block(&queue->jobs[index], state, 1);
        KeccakF1600_StatePermute(state);
        squeeze_block(&queue->jobs[index], state, 1);
    }
}

static size_t count_unfinished(const keccak_queue *queue, size_t first) {
    size_t unfinished = 0;
    for (size_t i = first; i < KECCAK_JOBS; i++) {
        unfinished += queue->jobs[i].out_left > 0;
    }
    return unfinished;
}

SYMMETRIC_INLINE void permute_unfinished(keccak_queue *queue) {
#if defined(__ARM_FEATURE_SHA3) || defined(ANYRING_KECCAK_AVX512)
    if (count_unfinished(queue, KECCAK_JOBS / 2) == 0) {
        keccak_permute_half(queue->states);
        return;
    }
#endif
    keccak_permute_side_by_side(queue->states);
}

/* Every unfinished job does one block. */
static void advance(keccak_queue *queue) {
    uint64_t *lanes = (uint64_t *)queue->states;

    for (size_t i = 0; i < KECCAK_JOBS; i++) {
        absorb_block(&queue->jobs[i], lanes + i, KECCAK_COLUMNS);
    }
    permute_unfinished(queue);
    for (size_t i = 0; i < KECCAK_JOBS; i++) {
        squeeze_block(&queue->jobs[i], lanes + i, KECCAK_COLUMNS);
    }
}

static void finish(keccak_queue *queue, size_t index) {
    while (queue->jobs[index].out_left > 0) {
        if (count_unfinished(queue, 0) < FEWEST_SHARING) {
            finish_alone(queue, index);
        } else {
            advance(queue);
        }
    }
}

static size_t free_place(keccak_queue *queue) {
    size_t index = 0;
    while (count_unfinished(queue, 0) == KECCAK_JOBS) {
        advance(queue);
    }
    while (queue->jobs[index].out_left > 0) {
        index++;
    }
    return index;
}

void keccak_queue_init(keccak_queue *queue) {
    memset(queue, 0, sizeof *queue);
}

void keccak_queue_add(keccak_queue *queue, uint8_t *out, size_t outlen, const uint8_t *in,
                      size_t inlen, size_t rate, uint8_t suffix) {
    size_t index = 0;
    PROFILED(index = free_place(queue));
    UNROLLED for (size_t i = 0; i < KECCAK_LANES; i++) {
        queue->states[i][index] = 0;
    }
    queue->jobs[index] = (keccak_job){out, in, NULL, inlen, outlen, rate, suffix, NULL};
    queue->jobs[index].out = out;
}

void keccak_queue_absorb(keccak_queue *queue, keccak_sponge *sponge, const uint8_t *in,
                         size_t inlen, size_t rate) {
    const size_t room = rate - sponge->position, first = inlen < room ? inlen : room;
    size_t index = 0;

    KeccakF1600_StateXORBytes(sponge->state, in, sponge->position, (unsigned int)first);
    if (inlen < room) {
        sponge->position += (unsigned int)inlen;
        return;
    }
    PROFILED(index = free_place(queue));
    copy_lanes((uint64_t *)queue->states + index, KECCAK_COLUMNS, sponge->state, 1, KECCAK_LANES);
    queue->jobs[index] =
        (keccak_job){(const uint8_t *)sponge, in + room, NULL, inlen - room, 1, rate, 0, sponge};
}

int keccak_queue_is_pending(const keccak_queue *queue, const uint8_t *out) {
    int is_pending = 0;
    for (size_t i = 0; i < KECCAK_JOBS; i++) {
        is_pending |= queue->jobs[i].name == out && queue->jobs[i].out_left > 0;
    }
    return is_pending;
}

void keccak_queue_wait(keccak_queue *queue, const uint8_t *out) {
    for (size_t i = 0; i < KECCAK_JOBS; i++) {
        if (queue->jobs[i].name == out) {
            PROFILED(finish(queue, i));
        }
    }
}
