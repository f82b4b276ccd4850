#ifndef FRAMES_H
#define FRAMES_H

/* backend.h gives the bytes of each operation's buffers. This adds the frames round them: saved
 * registers, spills and the hashing's own. The Cortex-M4 figure is checked on the binary. */
#if defined(__ARM_ARCH_7EM__) && defined(__OPTIMIZE__)
#define FRAME_BYTES BACKEND_M4_FRAME_BYTES
#else
#define FRAME_BYTES 4096
#endif

#endif
