#ifndef PREHASH_H
#define PREHASH_H

#include "message.h"

/* The form of a message that is a digest of this length by the hash of this name, or UNKNOWN_HASH.
 */
#define prehash_form NAMESPACE(prehash_form)
CT_NOINLINE int prehash_form(const char *hash, size_t digest_length);

#endif
