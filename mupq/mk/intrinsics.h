/* GCC takes longer to read this header than to compile most files, so make precompiles it. */
#if !defined(__ASSEMBLER__)
#include <immintrin.h>
#endif
