"""The AVX2 target: vectors of 256 bits."""
