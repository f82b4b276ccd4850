#ifndef VERDICT_H
#define VERDICT_H

#include "ct.h"

/* Whether a rule of the signing loop is broken, from a word that is negative if it is. */
static inline int verdict(uint32_t negative_if_true) {
    uint32_t bit = ct_barrier(negative_if_true) >> 31;
    ct_declassify(&bit, sizeof bit); /* a rejection is independent of the secret key */
    return (int)bit;
}

#endif
