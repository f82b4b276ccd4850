"""The AVX2 target: kernels on vectors of sixteen 16-bit lanes, printed as intrinsics."""
