#ifndef FRAMES_H
#define FRAMES_H

/* Room for the frames round an operation's buffers, wherever no exact figure is known. */
#define GENEROUS_FRAME_BYTES 4096

#endif
