/* Written by `anyring generate`, which may replace this file. */
/* What the self-test knows of the kernel. The ring is x^DEGREE = MIDDLE_SIGN x^MIDDLE + SIGN. */
#ifndef SELF_TEST_H
#define SELF_TEST_H

#include <stdint.h>

#define KERNEL poly_mul
#define COEFFICIENT int16_t
#define MODULUS UINT64_C(97)
#define DEGREE 16
#define SIGN (-1)
#define MIDDLE 0
#define MIDDLE_SIGN (0)
#define TERMS 1
#define WEIGHT 16
#define BIG_LEAST (-INT64_C(48))
#define BIG_GREATEST INT64_C(48)
#define SMALL_LEAST (-INT64_C(48))
#define SMALL_GREATEST INT64_C(48)

void KERNEL(COEFFICIENT *out, const COEFFICIENT *a, const COEFFICIENT *b);

/* Returns the number of failed cases. */
int self_test(void);

#endif
