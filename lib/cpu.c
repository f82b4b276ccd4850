/* Whether this CPU runs an implementation. */
#include "entry.h"

#include <string.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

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

int anyring_runs_here(const struct entry *entry) {
    int needs_avx2 = strcmp(entry->instruction_set, "avx2") == 0;
#ifdef __x86_64__
    return !needs_avx2 || has_haswell_features();
#else
    return !needs_avx2; /* every AArch64 core has Neon */
#endif
}
