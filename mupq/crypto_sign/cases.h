#ifndef CASES_H
#define CASES_H

#include <stddef.h>
#include <stdint.h>

/* Each sets what randombytes gives next. */
void plan_key_and_message(unsigned number, uint8_t *message, size_t length);
void plan_coins_of_zeros(void);

#endif
