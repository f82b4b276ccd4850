"""LAC's generated files: one module for each back end."""

from __future__ import annotations

from anyring.schemes import Lac

MODULUS = 24**4 + 1  # of the transforms in 32 bits


def worst_product(scheme: Lac) -> int:
    """Of raw bytes and a short polynomial. A corrupt secret key can only lower the weight."""
    return 2 * scheme.half_weight * 255
