#ifndef ANYRING_FRAMES_H
#define ANYRING_FRAMES_H

/* Room for the frames round an operation's buffers, and for the registers that a dynamic linker
 * may save. An unoptimised kernel gives each of its vectors a place of its own, and the largest
 * then has a frame of 60 KiB. */
#if defined(__OPTIMIZE__)
#define ANYRING_GENEROUS_FRAME_BYTES 4096
#else
#define ANYRING_GENEROUS_FRAME_BYTES (80 * 1024UL)
#endif

#endif
