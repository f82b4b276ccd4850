"""LAC's generated files: one module for each back end."""

from __future__ import annotations

from anyring.schemes import Lac


def worst_product(scheme: Lac) -> int:
    """Of raw bytes and a short polynomial. A corrupt secret key can only lower the weight."""
    return 2 * scheme.half_weight * 255
