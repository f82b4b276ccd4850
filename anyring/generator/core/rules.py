"""What all targets have: plain arithmetic, which each spells, and statements, which are free."""

from __future__ import annotations

from functools import cache
from math import prod
from typing import Any

from anyring.generator.core.bounds import Bound, Interval, Lanes, centred, halves, hull, require
from anyring.generator.core.operation import Operation, of_numbers, of_words, operation
from anyring.generator.core.polynomials import Lift, Residues, Scalar
from anyring.generator.core.words import Field, as_pair

# The meaning of a reduction, whose last operand is the modulus.
REDUCED = of_numbers(lambda ring, a, *constants: ring.only_if_divides(constants[-1], a))


@operation(residues="keeps", meaning=of_numbers(lambda _, a, b: a + b))
def add(a: Interval, b: Interval, *, lane_bits: int) -> Interval:
    """a + b."""
    return (a + b).fitting(lane_bits)


@operation(residues="keeps", meaning=of_numbers(lambda _, a, b: a - b))
def subtract(a: Interval, b: Interval, *, lane_bits: int) -> Interval:
    """a - b."""
    return (a - b).fitting(lane_bits)


@operation(residues="keeps", meaning=of_numbers(lambda _, a, b: a * b))
def multiply(a: Interval, b: Bound, *, lane_bits: int) -> Interval:
    """a b, with no reduction."""
    return (a * hull([b])).fitting(lane_bits)


@operation(
    results="plus minus", residues="keeps", meaning=of_numbers(lambda _, a, b: [a + b, a - b])
)
def sum_and_difference(a: Interval, b: Interval, *, lane_bits: int) -> tuple[Interval, Interval]:
    """a + b and a - b."""
    return (a + b).fitting(lane_bits), (a - b).fitting(lane_bits)


@operation(results="a", residues="keeps", meaning=of_words(lambda _, a, modulus: a))
def as_residue(a: Interval, modulus: int) -> Interval:
    """From here on only a's class matters. Other uses of `a` still see the integer."""
    return a


@operation(results="a", residues="lifts", meaning=of_numbers(lambda ring, a: ring.digit(a)))
def as_integer(a: Interval) -> Interval:
    """Whichever member of its class `a` holds, that one is meant from here on."""
    return a


@operation(results="a", meaning=of_words(as_pair))
def as_halves(a: Bound) -> Lanes:
    """A 16-bit store of this keeps the lower half, which is `a` wrapped modulo 2^16."""
    return Lanes(halves(a))


@operation(
    results="a",
    residues="keeps",
    meaning=of_numbers(lambda _, a, limit: Field(a, limit.bit_length() + 1)),
)
def at_most(a: Interval, limit: int) -> Interval:
    """What a later step, or the C that calls the kernel, relies on."""
    return a.within(Interval.around_zero(limit))


@operation(results="residue", residues="lifts", meaning=of_numbers(lambda _, a, modulus: a))
def already_centred(residue: Interval, modulus: int) -> Interval:
    """The residue is the one of least magnitude."""
    return residue.within(centred(modulus))


def _lifted(ring: Residues, residue: Scalar, modulus: int, worst: int) -> Scalar:
    ring.lifts.append(Lift(ring.digit(residue), worst))
    return ring.lifts[-1].value


@operation(results="residue", residues="lifts", meaning=of_numbers(_lifted))
def lift(residue: Interval, modulus: int, worst: int) -> Interval:
    """An integer within ±worst equals its residue, if the two differ by less than the modulus."""
    require(2 * worst < modulus, f"the modulus {modulus} is too small for products of ±{worst}")
    residue.within(Interval.around_zero(modulus - worst - 1))
    return Interval.around_zero(worst)


@cache
def lift_digits(count: int) -> Operation:
    def meaning(ring: Residues, modulus: int, worst: int, *operands: Any) -> Any:
        digits, primes = operands[:count], operands[count:]
        ring.lifts.append(Lift(sum(d * prod(primes[:k]) for k, d in enumerate(digits)), worst))
        return digits[-1]

    names = [f"{name}{k}" for name in ("digit", "prime") for k in range(count)]

    @operation(
        results=f"digit{count - 1}",
        parameters=["modulus", "worst", *names],
        meaning=of_numbers(meaning),
    )
    def lift_digits(modulus: int, worst: int, *operands: Any) -> Interval:
        """Like `lift`, for d₀ + p₀ d₁ + p₀ p₁ d₂ + …. Its being within ±worst bounds the last."""
        digits, primes = operands[:count], operands[count:]
        is_enough = modulus == prod(primes) > 2 * worst
        require(is_enough, f"{primes} are too small for products of ±{worst}")
        *lower, top = (digit.magnitude * prod(primes[:k]) for k, digit in enumerate(digits))
        require(sum(lower) + top + worst < modulus, "the digits do not determine the integer")
        return Interval.around_zero(min(top, worst + sum(lower)) // prod(primes[:-1]))

    return lift_digits
