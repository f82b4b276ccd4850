/* ByteEncode and ByteDecode (FIPS 203, algorithms 5 and 6), or SimpleBitPack and SimpleBitUnpack
 * (FIPS 204, algorithms 16 and 18). pack(out, a, width) needs each coefficient in [0, 2^width), and
 * unpack(a, in, width) gives such. */
#ifndef PACKING_H
#define PACKING_H

#include "words.h"

#define pack pack_by_words
#define unpack unpack_by_words

#endif
