#ifndef ENTRY_H
#define ENTRY_H

#include "anyring.h"

/* One implementation. Exactly one of its two descriptions is there. */
struct entry {
    const char *name, *implementation, *instruction_set;
    const anyring_kem *kem;
    const anyring_signature *signature;
};

int anyring_runs_here(const struct entry *entry);

#endif
