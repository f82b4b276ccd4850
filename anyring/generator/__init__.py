"""Rings in, kernels out: plan, lower, check, print."""
