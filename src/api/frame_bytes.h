/* How much stack the frames round an operation's buffers take, in the build at hand: saved
 * registers, spills and the hashing's own. The tests check each case on the binary. */
#ifndef ANYRING_FRAME_BYTES_H
#define ANYRING_FRAME_BYTES_H

#include "frames.h"

/* `tuned` is a back end's own figure, for GCC on a Cortex-M4 or M7 with an FPU. */
#if !defined(__OPTIMIZE__) || !defined(__thumb2__) || !defined(__ARM_FEATURE_DSP) ||               \
    defined(__linux__)
#define ANYRING_OWN_FRAME_BYTES(tuned) ANYRING_GENEROUS_FRAME_BYTES
#elif defined(__ARM_ARCH_7EM__) && defined(__ARM_FP) && !defined(__clang__)
#define ANYRING_OWN_FRAME_BYTES(tuned) (tuned)
#else
#define ANYRING_OWN_FRAME_BYTES(tuned) ((tuned) + 512)
#endif

/* The frames of a user's Keccak lie below ours, and hold secrets too. */
#if !defined(ANYRING_KECCAK_HOOK)
#define ANYRING_FRAME_BYTES(tuned) ANYRING_OWN_FRAME_BYTES(tuned)
#elif !defined(ANYRING_KECCAK_HOOK_STACKBYTES)
#error "define ANYRING_KECCAK_HOOK_STACKBYTES as the most stack that the hook takes"
#elif ANYRING_KECCAK_HOOK_STACKBYTES < 0
#error "ANYRING_KECCAK_HOOK_STACKBYTES must not be negative"
#else
#define ANYRING_FRAME_BYTES(tuned)                                                                 \
    (ANYRING_OWN_FRAME_BYTES(tuned) + (ANYRING_KECCAK_HOOK_STACKBYTES))
#endif

#define ANYRING_LARGER(a, b) ((a) > (b) ? (a) : (b))

/* The frame of a function that holds a private copy of a caller's buffer of this size. The second
 * counts it only in a build that always makes the copy. */
#define ANYRING_COPY_FRAME_BYTES(bytes) ((bytes) + 64)
#if defined(ANYRING_EXCLUSIVE_BUFFERS)
#define ANYRING_COPY_BYTES(bytes) 0
#else
#define ANYRING_COPY_BYTES(bytes) ANYRING_COPY_FRAME_BYTES(bytes)
#endif

#endif
