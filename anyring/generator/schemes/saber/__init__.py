"""Saber's generated kernels."""

from __future__ import annotations

from anyring.schemes import Saber


def worst_product(scheme: Saber) -> int:
    """The largest coefficient of A s over the integers, with A centred."""
    return scheme.rank * scheme.n * (1 << (scheme.q_bits - 1)) * (scheme.mu // 2)
