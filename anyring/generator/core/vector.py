"""Operations on the lanes of vectors. Each vector target spells those that it can.

A vector of data has one interval for all its lanes. A vector of constants is known lane by lane.
R is 2^lane_bits. A meaning that sees whole vectors is also given the target's `layout`.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from anyring.generator.core.bounds import (
    INT16,
    Bound,
    Interval,
    Lanes,
    barrett,
    hull,
    montgomery,
    require,
)
from anyring.generator.core.operation import Operation, Rule, of_numbers, of_vectors, operation
from anyring.generator.core.polynomials import Residues
from anyring.generator.core.rules import REDUCED
from anyring.generator.core.words import top_bits

Sum = tuple[Interval, Interval]  # lanes of twice the width take two vectors
Each = list[Any]  # something for each lane. A list that is shorter stands for itself repeated


def known(constant: Bound) -> list[int]:
    return [lane.value for lane in (constant.lanes if isinstance(constant, Lanes) else (constant,))]


def widened(lanes: Each, count: int) -> Each:
    require(count % len(lanes) == 0, "vectors of different widths meet")
    return lanes * (count // len(lanes))


def lane_products(a: Each, b: Each, count: int) -> Each:
    return [x * y for x, y in zip(widened(a, count), widened(b, count), strict=True)]


def lane_sums(a: Each, b: Each) -> Each:
    return [x + y for x, y in zip(a, b, strict=True)]


def two_vectors(lanes: Each) -> list[Each]:
    return [lanes[: len(lanes) // 2], lanes[len(lanes) // 2 :]]


@dataclass(frozen=True)
class Layout:
    """Of a vector. A wide sum, with its two vectors end to end, has the lanes in `order`."""

    bits: int
    order: Sequence[int]

    def wide_products(self, a: Each, b: Each, total: Each | None = None) -> list[Each]:
        products = lane_products(a, b, len(self.order))
        moved = [products[lane] for lane in self.order]
        return two_vectors(lane_sums(total, moved) if total else moved)

    def in_place(self, total: Each) -> Each:
        return [total[self.order.index(lane)] for lane in range(len(total))]


def _montgomery_product(
    ring: Residues, a: Each, factor: Each, companion: Each, modulus: Each, layout: Layout
) -> list[Each]:
    products = lane_products(a, factor, len(layout.order))
    return [[ring.montgomery(x, modulus[0], layout.bits) for x in products]]


@operation(residues="keeps", meaning=of_vectors(_montgomery_product))
def montgomery_multiply(
    a: Interval, factor: Bound, companion: Bound, modulus: Interval, *, lane_bits: int
) -> Interval:
    """a factor / R. The companion is factor / modulus, modulo R."""
    for each, its_companion in zip(known(factor), known(companion), strict=True):
        require((its_companion * modulus.value - each) % (1 << lane_bits) == 0, "wrong companion")
    return montgomery(a * hull([factor]), modulus.value, lane_bits).fitting(lane_bits)


@operation(
    residues="keeps",
    meaning=of_numbers(lambda ring, a, factor, _, q: ring.only_if_divides(q, a * factor)),
)
def barrett_multiply(
    a: Interval, factor: Bound, companion: Bound, modulus: Interval, *, lane_bits: int
) -> Interval:
    """a factor - modulus round(2 a companion / R). The companion is about factor R / 2 modulus."""
    require(min(known(companion)) > Interval.signed(lane_bits).low, "this companion may saturate")
    pairs = set(zip(known(factor), known(companion), strict=True))
    bounds = (barrett(a, c, modulus.value, lane_bits - 1, f) for f, c in pairs)
    return hull(bounds).fitting(lane_bits)


@operation(residues="keeps", meaning=REDUCED)
def barrett_shrink(
    a: Interval, reciprocal: Interval, modulus: Interval, *, lane_bits: int
) -> Interval:
    """a - modulus round(2 a reciprocal / R). The reciprocal is R / 2 modulus, rounded."""
    require(reciprocal.value > 0, "the reciprocal must be positive")
    return barrett(a, reciprocal.value, modulus.value, lane_bits - 1).fitting(lane_bits)


@operation(residues="keeps", meaning=REDUCED)
def barrett_centre(
    a: Interval, reciprocal: Interval, rounding: Interval, modulus: Interval, *, lane_bits: int
) -> Interval:
    """a - modulus round(2 a reciprocal rounding / R^2), where `rounding` is a power of two.

    Dropping a product's low half does not change its rounding.
    """
    bits = rounding.value.bit_length() - 1
    require(rounding.value == 1 << bits, "rounding must be by a power of two")
    return barrett(a, reciprocal.value, modulus.value, 2 * lane_bits - 1 - bits).fitting(lane_bits)


@operation(residues="lifts", meaning=REDUCED)
def make_positive(a: Interval, modulus: Interval) -> Interval:
    """Adds the modulus where a is negative."""
    a.within(Interval.around_zero(modulus.value - 1))
    return Interval(0, modulus.value - 1)


def _gives_wide_sum(meaning: Callable[..., list[Each]]) -> Callable[[Rule], Operation]:
    return operation(
        results="first second", wide=True, residues="keeps", meaning=of_vectors(meaning)
    )


@_gives_wide_sum(lambda _, a, b, layout: layout.wide_products(a, b))
def wide_product(a: Interval, b: Interval) -> Sum:
    """a b, in two vectors of lanes that are twice as wide."""
    return a * b, a * b


@_gives_wide_sum(lambda _, first, second, a, b, layout: layout.wide_products(a, b, first + second))
def wide_accumulate(
    first: Interval, second: Interval, a: Interval, b: Interval, *, lane_bits: int
) -> Sum:
    """Adds a b to two vectors of wide lanes."""
    total = ((first | second) + a * b).fitting(2 * lane_bits)
    return total, total


@_gives_wide_sum(lambda _, column, a, lane, layout: layout.wide_products(column, [a[lane[0]]]))
def lane_product(column: Interval, a: Interval, lane: int) -> Sum:
    """The column times one lane of a, in two vectors of wide lanes."""
    return column * a, column * a


@_gives_wide_sum(
    lambda _, first, second, column, a, lane, layout: layout.wide_products(
        column, [a[lane[0]]], first + second
    )
)
def lane_accumulate(
    first: Interval, second: Interval, column: Interval, a: Interval, lane: int, *, lane_bits: int
) -> Sum:
    """Adds the column times one lane of a to two vectors of wide lanes."""
    total = ((first | second) + column * a).fitting(2 * lane_bits)
    return total, total


def _narrowed(
    ring: Residues, first: Each, second: Each, inverse: Each, modulus: Each, layout: Layout
) -> list[Each]:
    return [[ring.montgomery(x, modulus[0], layout.bits) for x in layout.in_place(first + second)]]


@operation(residues="keeps", meaning=of_vectors(_narrowed))
def montgomery_narrow(
    first: Interval, second: Interval, inverse: Interval, modulus: Interval, *, lane_bits: int
) -> Interval:
    """Two vectors of wide lanes over R, as one vector. The inverse is 1 / modulus, modulo R."""
    require(inverse.value * modulus.value % (1 << lane_bits) == 1, "not 1 / modulus")
    return montgomery(first | second, modulus.value, lane_bits).fitting(lane_bits)


@operation(results="left right", residues="keeps")
def shuffle(a: Interval, b: Interval) -> tuple[Interval, Interval]:
    """Deals the lanes of two vectors out to two others."""
    return a | b, a | b


# Arithmetic modulo 2^16, by the functions of vector_common.h.


@operation("{out} = add16({a}, {b})", meaning=of_numbers(lambda ring, a, b: ring.wrapped(a + b)))
def add_wrapping(a: Interval, b: Interval) -> Interval:
    """a + b, modulo 2^16."""
    return INT16


@operation(
    "{out} = subtract16({a}, {b})", meaning=of_numbers(lambda ring, a, b: ring.wrapped(a - b))
)
def subtract_wrapping(a: Interval, b: Interval) -> Interval:
    """a - b, modulo 2^16."""
    return INT16


@operation(
    "{out} = multiply16({a}, {b})",
    cost=2,
    meaning=of_numbers(lambda ring, a, b: ring.wrapped(a * b)),
)
def multiply_wrapping(a: Interval, b: Interval) -> Interval:
    """a b, modulo 2^16."""
    return INT16


@operation(
    "{out} = shift_signed16({a}, {shift})",
    meaning=of_numbers(lambda ring, a, shift, _: top_bits(ring, a, shift), takes_top_bits=True),
)
def divide_exactly(a: Interval, shift: int, bits: int) -> Interval:
    """Each lane is 2^shift times a residue modulo 2^bits. Gives the centred residue."""
    return Interval.signed(16 - shift).within(Interval.signed(bits))
