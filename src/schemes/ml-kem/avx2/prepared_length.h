#ifndef PREPARED_LENGTH_H
#define PREPARED_LENGTH_H

/* Both rows of each factor's matrix: b0 and zeta b1, and b1 and b0. */
#define PREPARED_LENGTH (2 * ML_N)

#endif
