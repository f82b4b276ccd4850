/* Describes one implementation. It is compiled once for each. */
#include "anyring.h"
#include "api.h"
#include "namespace.h"

#define QUOTE(word) #word
#define NAME_OF(macro) QUOTE(macro)

const anyring_kem NAMESPACE(library_entry) = {
    .name = CRYPTO_ALGNAME,
    .implementation = NAME_OF(ANYRING_BACKEND),
    .public_key_bytes = CRYPTO_PUBLICKEYBYTES,
    .secret_key_bytes = CRYPTO_SECRETKEYBYTES,
    .ciphertext_bytes = CRYPTO_CIPHERTEXTBYTES,
    .shared_secret_bytes = CRYPTO_BYTES,
    .keypair = crypto_kem_keypair,
    .encapsulate = crypto_kem_enc,
    .decapsulate = crypto_kem_dec,
};
