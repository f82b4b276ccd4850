/* The SHA-2 instructions are an option of Armv8.0-A. */
#if defined(__ARM_FEATURE_SHA2)
#define SHA2_INSTRUCTIONS
#endif
