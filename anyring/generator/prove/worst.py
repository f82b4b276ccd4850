"""How large a product's coefficients can be, from the ring's polynomial alone.

The planner has a formula for that. This shares nothing with it, so that the proof can catch it.
"""

from __future__ import annotations

from functools import cache

import numpy as np
from numpy.typing import NDArray

from anyring.generator.product import Product, Ring

_PLACES_AT_ONCE = 256


def powers(ring: Ring, places: range) -> NDArray[np.int32]:
    """Row m has these coefficients of x^m. So a_i b_j counts as often as row i + j says."""
    n = ring.n
    rows = np.zeros((2 * n - 1, len(places)), np.int32)
    rows[places, range(len(places))] = 1
    for m in range(n, 2 * n - 1):
        rows[m] = ring.sign * rows[m - n] + ring.middle_sign * rows[m - n + ring.middle]
    return rows


@cache
def busiest_place(ring: Ring, weight: int) -> tuple[int, int]:
    """The most products a_i b_j, of this many b_j, that fall on one coefficient, and which one."""
    n, counts = ring.n, list[int]()
    for start in range(0, n, _PLACES_AT_ONCE):
        running = np.abs(powers(ring, range(n)[start : start + _PLACES_AT_ONCE])).cumsum(axis=0)
        of_each_b = running[n - 1 :].copy()
        of_each_b[1:] -= running[: n - 1]
        counts += np.sort(of_each_b, axis=0)[n - weight :].sum(axis=0).tolist()
    return max(counts), counts.index(max(counts))


def largest_coefficient(product: Product) -> int:
    count, _ = busiest_place(product.ring, product.weight or product.ring.n)
    magnitudes = product.first_operand.magnitude * product.second_operand.magnitude
    return product.terms * count * magnitudes


def worst_operands(product: Product, sign: int) -> tuple[list[int], list[int]]:
    """Operands whose signs are matched, so that one coefficient goes far in this direction."""
    n, weight = product.ring.n, product.weight or product.ring.n
    big, small = product.first_operand, product.second_operand
    _, place = busiest_place(product.ring, weight)
    counts = sign * powers(product.ring, range(place, place + 1))[:, 0].astype(float)
    found = []
    # The two terms of a trinomial add up when the signs of a stay, or turn after either's distance.
    for period in (n, product.ring.middle or n, n - product.ring.middle):
        a = np.where(np.arange(n) // period % 2, big.low, big.high)
        for _ in range(3):
            gains = np.correlate(counts, a)  # of each b_j
            b = np.where(gains > 0, small.high, small.low)
            b[np.argsort(gains * b)[: n - weight]] = 0
            gains = np.correlate(counts, b)
            a = np.where(gains > 0, big.high, big.low)
        found.append((float(gains @ a), a.tolist(), b.tolist()))
    _, first, second = max(found)
    return first * product.terms, second * product.terms
