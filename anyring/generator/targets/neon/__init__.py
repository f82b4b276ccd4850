"""The Neon target: transforms on vectors of four 32-bit lanes, printed as intrinsics."""
