"""Saber's generated kernels."""
