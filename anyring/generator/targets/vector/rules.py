"""The rules of modular arithmetic on lanes. Each vector target spells those that it can.

A vector of data has one interval for all its lanes. A vector of constants is known lane by lane.
R is 2^lane_bits.
"""

from __future__ import annotations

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
from anyring.generator.core.operation import Operation, operation

Sum = tuple[Interval, Interval]  # lanes of twice the width take two vectors


def known(constant: Bound) -> list[int]:
    return [lane.value for lane in (constant.lanes if isinstance(constant, Lanes) else (constant,))]


@operation(residues="keeps")
def montgomery_multiply(
    a: Interval, factor: Bound, companion: Bound, modulus: Interval, *, lane_bits: int
) -> Interval:
    """a factor / R. The companion is factor / modulus, modulo R."""
    for each, its_companion in zip(known(factor), known(companion), strict=True):
        require((its_companion * modulus.value - each) % (1 << lane_bits) == 0, "wrong companion")
    return montgomery(a * hull([factor]), modulus.value, lane_bits).fitting(lane_bits)


@operation(residues="keeps")
def barrett_multiply(
    a: Interval, factor: Bound, companion: Bound, modulus: Interval, *, lane_bits: int
) -> Interval:
    """a factor - modulus round(2 a companion / R)."""
    require(min(known(companion)) > -(1 << lane_bits - 1), "this companion may saturate")
    pairs = zip(known(factor), known(companion), strict=True)
    bounds = (barrett(a, c, modulus.value, lane_bits - 1, f) for f, c in pairs)
    return hull(bounds).fitting(lane_bits)


@operation(residues="keeps")
def barrett_reduce(
    a: Interval, reciprocal: Interval, modulus: Interval, *, lane_bits: int
) -> Interval:
    """a - modulus round(2 a reciprocal / R)."""
    require(reciprocal.value > 0, "the reciprocal must be positive")
    return barrett(a, reciprocal.value, modulus.value, lane_bits - 1).fitting(lane_bits)


@operation(residues="keeps")
def barrett_centre(
    a: Interval, reciprocal: Interval, rounding: Interval, modulus: Interval, *, lane_bits: int
) -> Interval:
    """With a finer reciprocal. Dropping a product's low half does not change its rounding."""
    bits = rounding.value.bit_length() - 1
    require(rounding.value == 1 << bits, "rounding must be by a power of two")
    return barrett(a, reciprocal.value, modulus.value, 2 * lane_bits - 1 - bits).fitting(lane_bits)


@operation(residues="lifts")
def make_positive(a: Interval, modulus: Interval, *, lane_bits: int) -> Interval:
    """Adds the modulus where a is negative."""
    a.within(Interval.around_zero(modulus.value - 1))
    return Interval(0, modulus.value - 1)


@operation(results="first second", wide=True, residues="keeps")
def wide_product(a: Interval, b: Interval, *, lane_bits: int) -> Sum:
    """The target chooses which lanes go to which of the two vectors."""
    return a * b, a * b


@operation(results="first second", wide=True, residues="keeps")
def wide_accumulate(
    first: Interval, second: Interval, a: Interval, b: Interval, *, lane_bits: int
) -> Sum:
    total = ((first | second) + a * b).fitting(2 * lane_bits)
    return total, total


@operation(residues="keeps")
def montgomery_narrow(
    first: Interval, second: Interval, inverse: Interval, modulus: Interval, *, lane_bits: int
) -> Interval:
    """A sum of products, divided by R, with each lane back in its place."""
    require(inverse.value * modulus.value % (1 << lane_bits) == 1, "not 1 / modulus")
    return montgomery(first | second, modulus.value, lane_bits).fitting(lane_bits)


@operation(results="x y", residues="keeps")
def shuffle(a: Interval, b: Interval, *, lane_bits: int) -> tuple[Interval, Interval]:
    return a | b, a | b


def _wrapping(function: str) -> Operation:
    """Arithmetic modulo 2^16, by a function of vector_common.h."""
    code = (f"{{out}} = {function}({{a}}, {{b}})",)
    return Operation(function, lambda a, b: INT16, code, ("a", "b"), ("out",))


add_wrapping, subtract_wrapping = _wrapping("add16"), _wrapping("subtract16")
multiply_wrapping = _wrapping("multiply16")


@operation("{out} = shift_signed16({a}, {shift})")
def divide_exactly(a: Interval, shift: int, bits: int) -> Interval:
    """Each lane is 2^shift times a residue modulo 2^bits. Gives the centred residue."""
    return Interval.signed(16 - shift).within(Interval.signed(bits))
