/* Finds implementations. The build lists their names in ENTRIES, and the same with "&" in
 * ENTRY_ADDRESSES. They come in the table's order of preference, so the first that runs is taken.
 */
#include "entry.h"

#include <string.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

extern const struct entry ENTRIES;
static const struct entry *const entries[] = {ENTRY_ADDRESSES, NULL};

static int is(const struct entry *entry, const char *implementation) {
    return strcmp(entry->implementation, implementation) == 0;
}

#ifdef __x86_64__
/* All that -march=haswell -maes lets a compiler use. A virtual CPU may lack any one of them. */
static int has_haswell_features(void) {
    const unsigned basic = bit_MOVBE | bit_POPCNT | bit_FMA | bit_F16C | bit_AES | bit_PCLMUL;
    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;

    __builtin_cpu_init(); /* in case a constructor is the caller */
    /* The test for AVX2 also asks whether the system saves its registers. */
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2") && __get_cpuid(1, &eax, &ebx, &ecx, &edx) &&
           (ecx & basic) == basic && __get_cpuid(0x80000001, &eax, &ebx, &ecx, &edx) &&
           (ecx & bit_LZCNT);
}
#endif

static int runs_here(const struct entry *entry) {
    int needs_avx2 = strcmp(entry->instruction_set, "avx2") == 0;
#ifdef __x86_64__
    return !needs_avx2 || has_haswell_features();
#else
    return !needs_avx2; /* every AArch64 core has Neon */
#endif
}

/* What follows `start` in `text`, or NULL if it starts otherwise. `start` is in lower case, and
 * `text` in either. tolower is no use here: in a Turkish locale, I does not become i. */
static const char *after(const char *start, const char *text) {
    for (; *start != '\0'; start++, text++) {
        int letter = *text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text;
        if (letter != *start) {
            return NULL;
        }
    }
    return text;
}

static int answers_to(const struct entry *entry, const char *name) {
    const char *rest = after(entry->name, name);
    if (rest && *rest == '/') {
        rest = after(entry->implementation, rest + 1);
    }
    return rest && *rest == '\0';
}

static const struct entry *find(const char *name) {
    static const struct entry none;
    for (const struct entry *const *entry = entries; name && *entry; entry++) {
        if (answers_to(*entry, name) && runs_here(*entry)) {
            return *entry;
        }
    }
    return &none;
}

/* Every scheme has one `ref`, so those are what is counted. */
static const char *name_at(size_t index, int signs) {
    for (const struct entry *const *entry = entries; *entry; entry++) {
        if (is(*entry, "ref") && ((*entry)->signature != NULL) == signs && index-- == 0) {
            return (*entry)->name;
        }
    }
    return NULL;
}

const anyring_kem *anyring_kem_find(const char *name) {
    return find(name)->kem;
}

const anyring_signature *anyring_signature_find(const char *name) {
    return find(name)->signature;
}

const anyring_kem *anyring_kem_at(size_t index) {
    return anyring_kem_find(name_at(index, 0));
}

const anyring_signature *anyring_signature_at(size_t index) {
    return anyring_signature_find(name_at(index, 1));
}
