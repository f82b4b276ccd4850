"""Saber, NTRU and LAC for pqm4 and SUPERCOP, with generated and bound-checked kernels."""
