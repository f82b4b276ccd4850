/* The public matrix, an entry at a time. Its sampler branches on the public seed. */
#ifndef SAMPLE_H
#define SAMPLE_H

#include "backend.h"

/* Adds the product of this entry of the matrix and a transformed polynomial. */
#define add_entry_product NAMESPACE(add_entry_product)
CT_NOINLINE void add_entry_product(stored_poly *sum, const uint8_t *seed, size_t row, size_t column,
                                   const poly *factor);

#if !LEAST_MEMORY
/* RejNTTPoly (algorithm 30). */
#define sample_entry NAMESPACE(sample_entry)
CT_NOINLINE void sample_entry(poly *entry, const uint8_t *seed, size_t row, size_t column);
#endif

#endif
