#ifndef SAMPLE_H
#define SAMPLE_H

#include "ct.h"
#include "poly.h"

/* Draws the trits of (f, g) or of (r, m). Returns non-zero if the random source fails. */
#define sample_pair NAMESPACE(sample_pair)
CT_NOINLINE int sample_pair(poly *first, poly *second);

#endif
