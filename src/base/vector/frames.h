#ifndef ANYRING_FRAMES_H
#define ANYRING_FRAMES_H

/* What scalar/frames.h describes. An unoptimised kernel gives each of its vectors a place of its
 * own, and the largest then has a frame of 60 KiB. */
#if defined(__OPTIMIZE__)
#define ANYRING_GENEROUS_FRAME_BYTES 4096
#else
#define ANYRING_GENEROUS_FRAME_BYTES (80 * 1024UL)
#endif

#endif
