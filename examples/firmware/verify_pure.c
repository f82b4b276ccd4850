/* ML-DSA itself, which hashes the whole image with SHAKE256. */
#include "anyring_mldsa65.h"
#include "vendor_key.h"
#include "verify.h"

bool image_is_genuine(const uint8_t *signature, const uint8_t *image, size_t length) {
    return anyring_mldsa65_verify_ctx(signature, ANYRING_MLDSA65_BYTES, image, length, CONTEXT,
                                      CONTEXT_BYTES, vendor_key) == 0;
}
