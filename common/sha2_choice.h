/* An instruction set's folder may replace this file, and define SHA2_INSTRUCTIONS where the
 * compiler has them. Its code for them then takes the place of sha2_core.c. */
