/* HashML-DSA, which leaves the image to the chip's SHA-2. What remains is mostly work on the key,
 * so here that is done beforehand, and the key is an expanded one. */
#include "anyring_mldsa65.h"
#include "board.h"
#include "vendor_expanded.h"
#include "verify.h"

bool image_is_genuine(const uint8_t *signature, const uint8_t *image, size_t length) {
    uint8_t digest[32];

    engine_sha256(digest, image, length);
    return anyring_mldsa65_verify_prehash_expanded(signature, ANYRING_MLDSA65_BYTES, digest,
                                                   sizeof digest, "SHA2-256", CONTEXT,
                                                   CONTEXT_BYTES, &vendor_expanded) == 0;
}
