#ifndef KEPT_ROWS_H
#define KEPT_ROWS_H

/* Each row is sampled again when it is needed, so that signing fits on a microcontroller. */
#define KEPT_ROWS 1

#endif
