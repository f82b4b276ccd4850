"""Meanings, as in meanings.py, of operations that see whole vectors, or that depend on the target.

Each operand is a list of lanes. One that is shorter than a vector stands for itself repeated.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from anyring.generator.algebra.meanings import Meanings, montgomery
from anyring.generator.algebra.polynomials import Residues
from anyring.generator.core.bounds import require
from anyring.generator.targets.avx2 import operations as avx2
from anyring.generator.targets.neon import operations as neon
from anyring.generator.targets.vector import rules
from anyring.generator.targets.vector.lanes import LaneArithmetic
from anyring.generator.targets.vector.shuffles import Shuffle

Lanes = list[Any]
Order = Callable[[Lanes], Lanes]  # of the lanes of a wide sum, with its two vectors end to end

_AVX2_LANES, _ROW = avx2.LANES_16.count, 8


def widened(lanes: Lanes, width: int) -> Lanes:
    require(width % len(lanes) == 0, "vectors of different widths meet")
    return lanes * (width // len(lanes))


def _products(a: Lanes, b: Lanes, width: int) -> Lanes:
    return [x * y for x, y in zip(widened(a, width), widened(b, width), strict=True)]


def _sums(a: Lanes, b: Lanes) -> Lanes:
    return [x + y for x, y in zip(a, b, strict=True)]


def _two_vectors(lanes: Lanes) -> list[Lanes]:
    return [lanes[: len(lanes) // 2], lanes[len(lanes) // 2 :]]


def _even_then_odd(lanes: Lanes) -> Lanes:
    return lanes[::2] + lanes[1::2]


def _back_in_place(order: Order, lanes: Lanes) -> Lanes:
    places = order(list(range(len(lanes))))
    return [lanes[places.index(k)] for k in range(len(lanes))]


def _of_target(target: LaneArithmetic, order: Order) -> Meanings:
    width, bits = target.count, target.bits

    def multiply(ring: Residues, a: Lanes, factor: Lanes, _: Lanes, modulus: Lanes) -> list[Lanes]:
        return [[montgomery(ring, x, modulus[0], bits) for x in _products(a, factor, width)]]

    def product(ring: Residues, a: Lanes, b: Lanes) -> list[Lanes]:
        return _two_vectors(order(_products(a, b, width)))

    def accumulate(ring: Residues, first: Lanes, second: Lanes, a: Lanes, b: Lanes) -> list[Lanes]:
        return _two_vectors(_sums(first + second, order(_products(a, b, width))))

    def narrow(ring: Residues, first: Lanes, second: Lanes, _: Lanes, q: Lanes) -> list[Lanes]:
        return [[montgomery(ring, x, q[0], bits) for x in _back_in_place(order, first + second)]]

    def moved(shuffle: Shuffle, ring: Residues, a: Lanes, b: Lanes) -> list[Lanes]:
        return _two_vectors(shuffle.moved(widened(a, width) + widened(b, width)))

    shared: Meanings = {
        rules.montgomery_multiply: multiply,
        rules.wide_product: product,
        rules.wide_accumulate: accumulate,
        rules.montgomery_narrow: narrow,
    }
    spelled: Meanings = {own: shared[x] for x, own in target.spelled.items() if x in shared}
    return spelled | {each.operation: partial(moved, each) for each in target.shuffles}


def _pair_products(a: Lanes, b: Lanes) -> Lanes:
    return _sums(*_two_vectors(_even_then_odd(_products(a, b, _AVX2_LANES))))


def _gathered(a: Lanes, sources: Sequence[int]) -> list[Lanes]:
    """Each lane comes from this lane of its own 128 bits."""
    a, sources = widened(a, _AVX2_LANES), widened(list(sources), _AVX2_LANES)
    return [[a[k - k % _ROW + source] for k, source in enumerate(sources)]]


def _permute_pairs(ring: Residues, a: Lanes, control: Lanes) -> list[Lanes]:
    return _gathered(a, [2 * (control[0] >> k - k % 2 & 3) + k % 2 for k in range(_ROW)])


def _blend(ring: Residues, a: Lanes, b: Lanes, mask: Lanes) -> list[Lanes]:
    choices = zip(widened(a, _AVX2_LANES), widened(b, _AVX2_LANES), strict=True)
    return [[choice[mask[0] >> k % _ROW & 1] for k, choice in enumerate(choices)]]


def _window(ring: Residues, low: Lanes, high: Lanes, start: Lanes) -> list[Lanes]:
    low, high = widened(low, _AVX2_LANES), widened(high, _AVX2_LANES)
    halves = (low[k : k + _ROW] + high[k : k + _ROW] for k in (0, _ROW))
    return [[lane for both in halves for lane in both[start[0] // 2 :][:_ROW]]]


def _times_lane(column: Lanes, a: Lanes, lane: Lanes) -> Lanes:
    return _products(column, [a[lane[0]]], len(a))


ACROSS_LANES: Meanings = {
    **_of_target(avx2.LANES_16, _even_then_odd),
    **_of_target(avx2.LANES_32, _even_then_odd),
    **_of_target(neon.LANES_16, list),
    **_of_target(neon.LANES_32, list),
    "pair_products": lambda _, a, b: [_pair_products(a, b)],
    "add_pair_products": lambda _, total, a, b: [_sums(total, _pair_products(a, b))],
    "pair_products_wrapping": lambda ring, a, b: [[*map(ring.wrapped, _pair_products(a, b))]],
    "interleave_low_halves": lambda ring, even, odd: [
        [*map(ring.wrapped, _back_in_place(_even_then_odd, even + odd))]
    ],
    "permute_pairs": _permute_pairs,
    "permute_lanes": lambda _, a, pattern: _gathered(a, [word % 256 // 2 for word in pattern]),
    "blend": _blend,
    "window": _window,
    "lane_product": lambda _, *term: _two_vectors(_times_lane(*term)),
    "lane_accumulate": lambda _, first, second, *term: _two_vectors(
        _sums(first + second, _times_lane(*term))
    ),
    "first_term": lambda ring, *term: [[*map(ring.wrapped, _times_lane(*term))]],
    "add_term": lambda ring, total, *term: [[*map(ring.wrapped, _sums(total, _times_lane(*term)))]],
}
