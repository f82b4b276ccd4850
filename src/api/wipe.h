/* Each function of the API ends by wiping all the stack that its operation used. */
#ifndef WIPE_H
#define WIPE_H

#include "ct.h"

/* A family's backend.h gives the bytes of each operation's buffers. This adds the frames round
 * them: saved registers, spills and the hashing's own. The tests check both figures on the binary.
 */
#if defined(__ARM_ARCH_7EM__) && defined(__OPTIMIZE__)
#define FRAME_BYTES BACKEND_M4_FRAME_BYTES
#else
#define FRAME_BYTES 4096
#endif

/* Zeroes this many bytes below the caller's frame, where its earlier callees kept theirs. */
#define ct_wipe_stack NAMESPACE(ct_wipe_stack)
void ct_wipe_stack(size_t bytes);

/* Runs the statement, whose buffers take `bytes`, and wipes them. The wipe cannot reach the padding
 * of its own frame, so the statement runs below a gap of that size. */
#define RUN_AND_WIPE(statement, bytes)                                                             \
    do {                                                                                           \
        {                                                                                          \
            volatile size_t gap[ct_barrier(16)];                                                   \
            gap[0] = 0;                                                                            \
            statement;                                                                             \
            (void)gap[0];                                                                          \
        }                                                                                          \
        ct_wipe_stack((bytes) + FRAME_BYTES);                                                      \
    } while (0)

#endif
