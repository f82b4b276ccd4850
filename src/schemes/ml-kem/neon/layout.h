#ifndef LAYOUT_H
#define LAYOUT_H

/* For each eight factors: the constant coefficients, the linear ones, then those times zeta. */
#define PREPARED_LENGTH (ML_N + ML_N / 2)

#endif
