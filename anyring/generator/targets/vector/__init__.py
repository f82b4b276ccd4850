"""What AVX2 and Neon share: the rules, the tables of constants, and the printer of intrinsics."""
