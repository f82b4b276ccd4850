/* randombytes from the operating system. It keeps no state, so any thread may call it. */
#define _DEFAULT_SOURCE
#include "randombytes.h"

#include <sys/random.h> /* getentropy is here on macOS */
#include <unistd.h>

#define MAX_REQUEST 256 /* getentropy's limit */

int randombytes(uint8_t *out, size_t length) {
    for (size_t done = 0; done < length; done += MAX_REQUEST) {
        size_t left = length - done;
        if (getentropy(out + done, left < MAX_REQUEST ? left : MAX_REQUEST) != 0) {
            return -1;
        }
    }
    return 0;
}
