/* The hashes of HashML-DSA (algorithms 4 and 5). */
#include "prehash.h"

/* Names without dashes: NIST's test files write SHA2-256 where FIPS 180 writes SHA-256. */
static const struct {
    char name[sizeof "sha2512/224"];
    uint8_t oid_end, digest_bytes;
} hashes[] = {
    {"sha2256", 1, 32},     {"sha256", 1, 32},     {"sha2384", 2, 48},     {"sha384", 2, 48},
    {"sha2512", 3, 64},     {"sha512", 3, 64},     {"sha2224", 4, 28},     {"sha224", 4, 28},
    {"sha2512/224", 5, 28}, {"sha512/224", 5, 28}, {"sha2512/256", 6, 32}, {"sha512/256", 6, 32},
    {"sha3224", 7, 28},     {"sha3256", 8, 32},    {"sha3384", 9, 48},     {"sha3512", 10, 64},
    {"shake128", 11, 32},   {"shake256", 12, 64},
};

/* Whether `given` is `name`, but for dashes, underscores and the case of letters. */
static int spells(const char *given, const char *name) {
    for (; *given != '\0'; given++) {
        int letter = *given >= 'A' && *given <= 'Z' ? *given - 'A' + 'a' : *given;
        if (letter != '-' && letter != '_' && letter != *name++) {
            return 0;
        }
    }
    return *name == '\0';
}

int prehash_form(const char *hash, size_t digest_length) {
    for (size_t i = 0; hash != NULL && i < sizeof hashes / sizeof *hashes; i++) {
        if (spells(hash, hashes[i].name) && digest_length == hashes[i].digest_bytes) {
            return hashes[i].oid_end;
        }
    }
    return UNKNOWN_HASH;
}
