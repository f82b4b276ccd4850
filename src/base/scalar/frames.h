#ifndef ANYRING_FRAMES_H
#define ANYRING_FRAMES_H

/* Room for the frames round an operation's buffers, wherever no exact figure is known. */
#define ANYRING_GENEROUS_FRAME_BYTES 4096

#endif
