"""Reduces a product of 2n - 1 coefficients by the ring's polynomial."""

from __future__ import annotations

from collections.abc import Callable

from anyring.generator.core.ir import Value
from anyring.generator.product import Ring


def folded(
    ring: Ring, read: Callable[[int], Value | None], add: Callable[[Value, int, Value], Value]
) -> Value:
    """One coefficient, or one vector of them. `read(d)` gives the one d places above it, if any.

    x^n is sign + middle_sign x^middle, so a coefficient takes those that lie n and `gap` above it.
    The upper half must first have taken, from the top down, what falls on the upper half itself.
    """
    total = read(0)
    assert total
    for distance, sign in ((ring.n, ring.sign), (ring.gap, ring.middle_sign)):
        if sign and (term := read(distance)):
            total = add(total, sign, term)
    return total
