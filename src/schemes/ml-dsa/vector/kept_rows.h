#ifndef KEPT_ROWS_H
#define KEPT_ROWS_H

/* Signing samples the matrix once, and keeps all of it. */
#define KEPT_ROWS ML_K

#endif
