#ifndef FRAMES_H
#define FRAMES_H

/* What scalar/frames.h describes. An unoptimised kernel gives each of its vectors a place of its
 * own, and the largest then has a frame of 60 KiB. */
#if defined(__OPTIMIZE__)
#define GENEROUS_FRAME_BYTES 4096
#else
#define GENEROUS_FRAME_BYTES ((size_t)80 * 1024)
#endif

#endif
