"""C as a target: portable, or with 32-bit lanes of AVX2 or Neon."""
