/* The SHA extensions came after Haswell. */
#if defined(__SHA__)
#define SHA2_INSTRUCTIONS
#endif
