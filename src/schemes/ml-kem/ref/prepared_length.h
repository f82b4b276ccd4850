#ifndef PREPARED_LENGTH_H
#define PREPARED_LENGTH_H

/* A polynomial, and zeta times each factor's linear coefficient, in the back end's own order. */
#define PREPARED_LENGTH (ML_N + ML_N / 2)

#endif
