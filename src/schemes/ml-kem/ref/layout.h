#ifndef LAYOUT_H
#define LAYOUT_H

/* The polynomial, then zeta times each factor's linear coefficient. */
#define PREPARED_LENGTH (ML_N + ML_N / 2)

#endif
