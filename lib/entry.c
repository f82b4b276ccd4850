/* Describes one implementation. It is compiled once for each. */
#include "entry.h"
#include "api.h"
#include "namespace.h"

#define QUOTE(word) #word
#define NAME_OF(macro) QUOTE(macro)
#define NAMES CRYPTO_ALGNAME, NAME_OF(IMPLEMENTATION)
#define INSTRUCTION_SET NAME_OF(ANYRING_BACKEND)
#define KEY_SIZES CRYPTO_PUBLICKEYBYTES, CRYPTO_SECRETKEYBYTES

#ifdef CRYPTO_CIPHERTEXTBYTES
static const anyring_kem kem = {NAMES,         KEY_SIZES,          CRYPTO_CIPHERTEXTBYTES,
                                CRYPTO_BYTES,  crypto_kem_keypair, crypto_kem_enc,
                                crypto_kem_dec};
const struct entry NAMESPACE(library_entry) = {NAMES, INSTRUCTION_SET, &kem, NULL};
#else
static const anyring_signature signature = {NAMES,
                                            KEY_SIZES,
                                            CRYPTO_BYTES,
                                            crypto_sign_keypair,
                                            crypto_sign_signature_ctx,
                                            crypto_sign_verify_ctx};
const struct entry NAMESPACE(library_entry) = {NAMES, INSTRUCTION_SET, NULL, &signature};
#endif
