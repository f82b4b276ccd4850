/* Finds implementations. The build lists their names in ENTRIES, and the same with "&" in
 * ENTRY_ADDRESSES. Within a scheme, `ref` comes last. */
#include "anyring.h"

#include <string.h>

extern const anyring_kem ENTRIES;
static const anyring_kem *const entries[] = {ENTRY_ADDRESSES, NULL};

static int is(const anyring_kem *kem, const char *implementation) {
    return strcmp(kem->implementation, implementation) == 0;
}

static int runs_here(const anyring_kem *kem) {
#ifdef __x86_64__
    if (is(kem, "avx2")) {
        __builtin_cpu_init(); /* in case a constructor is the caller */
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
               __builtin_cpu_supports("aes") && __builtin_cpu_supports("pclmul");
    }
#endif
    return is(kem, "ref");
}

static int answers_to(const anyring_kem *kem, const char *name) {
    size_t length = strlen(kem->name);
    if (strncmp(name, kem->name, length) != 0) {
        return 0;
    }
    return name[length] == '\0' || (name[length] == '/' && is(kem, name + length + 1));
}

const anyring_kem *anyring_kem_find(const char *name) {
    for (const anyring_kem *const *entry = entries; name && *entry; entry++) {
        if (answers_to(*entry, name) && runs_here(*entry)) {
            return *entry;
        }
    }
    return NULL;
}

const anyring_kem *anyring_kem_at(size_t index) {
    for (const anyring_kem *const *entry = entries; *entry; entry++) {
        if (is(*entry, "ref") && index-- == 0) {
            return anyring_kem_find((*entry)->name);
        }
    }
    return NULL;
}
