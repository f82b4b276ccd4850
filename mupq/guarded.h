/* Static buffers between canaries. */
#ifndef GUARDED_H
#define GUARDED_H

#include <stdint.h>
#include <string.h>

#define CANARY UINT64_C(0xEFCDAB8967452301)

/* The second canary is an array, so that no padding comes before it. */
#define GUARDED(name, length)                                                                      \
    static struct {                                                                                \
        uint64_t before;                                                                           \
        uint8_t bytes[length], after[8];                                                           \
    }(name) = {CANARY, {0}, "canary!"}
#define INTACT(name) ((name).before == CANARY && memcmp((name).after, "canary!", 8) == 0)

#endif
