"""What all targets have: plain arithmetic, which each spells, and statements, which are free."""

from __future__ import annotations

from anyring.generator.core.bounds import Bound, Interval, Lanes, centred, halves, hull, require
from anyring.generator.core.operation import operation


@operation(residues="keeps")
def add(a: Interval, b: Interval, *, lane_bits: int) -> Interval:
    return (a + b).fitting(lane_bits)


@operation(residues="keeps")
def subtract(a: Interval, b: Interval, *, lane_bits: int) -> Interval:
    return (a - b).fitting(lane_bits)


@operation(residues="keeps")
def multiply(a: Interval, b: Bound, *, lane_bits: int) -> Interval:
    return (a * hull([b])).fitting(lane_bits)


@operation(results="plus minus", residues="keeps")
def sum_and_difference(a: Interval, b: Interval, *, lane_bits: int) -> tuple[Interval, Interval]:
    return (a + b).fitting(lane_bits), (a - b).fitting(lane_bits)


@operation(results="a", residues="keeps")
def as_residue(a: Interval, modulus: int) -> Interval:
    """From here on only a's class matters. Other uses of `a` still see the integer."""
    return a


@operation(results="a", residues="lifts")
def as_integer(a: Interval) -> Interval:
    """Whichever member of its class `a` holds, that one is meant from here on."""
    return a


@operation(results="a")
def as_halves(a: Bound) -> Lanes:
    """A 16-bit store of this keeps the lower half, which is `a` wrapped modulo 2^16."""
    return Lanes(halves(a))


@operation(results="a", residues="keeps")
def at_most(a: Interval, limit: int) -> Interval:
    """What a later step, or the C that calls the kernel, relies on."""
    return a.within(Interval.around_zero(limit))


@operation(results="residue", residues="lifts")
def already_centred(residue: Interval, modulus: int) -> Interval:
    return residue.within(centred(modulus))


@operation(results="residue", residues="lifts")
def lift(residue: Interval, modulus: int, worst: int) -> Interval:
    """An integer within ±worst equals its residue, if the two differ by less than the modulus."""
    require(2 * worst < modulus, f"the modulus {modulus} is too small for products of ±{worst}")
    residue.within(Interval.around_zero(modulus - worst - 1))
    return Interval.around_zero(worst)


@operation(results="high")
def lift_digit(low: Interval, high: Interval, first: int, modulus: int, worst: int) -> Interval:
    """Like `lift`, for low + first × high. That it lies within ±worst also bounds `high`."""
    lift.rule(low + high * Interval.exactly(first), modulus, worst)
    return Interval.around_zero(min(high.magnitude, (worst + low.magnitude) // first))
