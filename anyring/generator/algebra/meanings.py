"""What each operation on whole numbers computes, modulo one number, once its bounds are checked.

A meaning takes the residues and the operands, and gives the result, or a list of results. On a
vector it holds in each lane. It is found by the operation, or else by the operation's name.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from anyring.generator.algebra.polynomials import HALFWORD, UNKNOWN, Residues, Scalar
from anyring.generator.algebra.words import Field, Quotient, Word
from anyring.generator.core.operation import Operation
from anyring.generator.targets.vector import rules as vector

_WORD = 1 << 32
Meaning = Callable[..., Any]
Meanings = dict[Operation | str, Meaning]


def montgomery(ring: Residues, total: Scalar, modulus: int, bits: int) -> Scalar:
    return ring.only_if_divides(modulus, total * pow(2, -bits, modulus))


def plantard(ring: Residues, b: Scalar, fraction: int, modulus: int, bits: int = 32) -> Scalar:
    """The fraction is ζ 2^bits / modulus, rounded."""
    zeta = (fraction * modulus + (1 << bits - 1)) >> bits
    return ring.only_if_divides(modulus, b) * zeta


def _long_plantard(ring: Residues, b: Scalar, upper: int, lower: int, modulus: int) -> Scalar:
    return plantard(ring, b, (upper << 32) + lower, modulus, bits=64)


def _centred_plantard(ring: Residues, b: Scalar, fraction: int, modulus: int) -> Field:
    return Field(plantard(ring, b, fraction, modulus), modulus.bit_length())


def top_bits(ring: Residues, lane: Scalar, shift: int) -> Word:
    return Quotient(lane, shift) if ring.modulus == HALFWORD else UNKNOWN


def _both(a: Scalar, b: Scalar) -> list[Scalar]:
    return [a + b, a - b]


def _reduced(ring: Residues, a: Scalar, *constants: int) -> Scalar:
    """The last constant is the modulus."""
    return ring.only_if_divides(constants[-1], a)


def _remainder(ring: Residues, half: int, rest: int, *operands: Scalar) -> Scalar:
    terms = zip(operands[::3], operands[1::3], strict=True)
    return ring.only_if_divides(-half - rest, sum(digit * weight for digit, weight in terms))


OF_NUMBERS: Meanings = {
    "add": lambda _, a, b: a + b,
    "subtract": lambda _, a, b: a - b,
    "multiply": lambda _, a, b: a * b,
    "sum_and_difference": lambda _, a, b: _both(a, b),
    "short_butterfly": lambda _, a, b, factor: _both(a, b * factor),
    "short_combination": lambda _, a, u, b, v: a * u + b * v,
    "wide_product": lambda _, a, b: a * b,
    "wide_accumulate": lambda _, total, a, b: total + a * b,
    "montgomery_reduce": lambda ring, total, _, modulus: montgomery(ring, total, modulus, 32),
    **dict.fromkeys(("barrett_reduce", "barrett_centre", "make_positive", "canonical"), _reduced),
    "barrett_multiply": lambda ring, a, factor, *rest: _reduced(ring, a * factor, *rest),
    "small_plantard_multiply": _centred_plantard,
    "plantard_multiply": _long_plantard,
    "small_plantard_butterfly": lambda ring, a, *rest: _both(a, plantard(ring, *rest)),
    "plantard_butterfly": lambda ring, a, *rest: _both(a, _long_plantard(ring, *rest)),
    "keep_low_bits": lambda ring, a, bits: ring.only_if_divides(1 << bits, a),
    "add_wrapping": lambda ring, total, a, b: ring.only_if_divides(_WORD, total + a * b),
    "remainder": _remainder,
    vector.add_wrapping: lambda ring, a, b: ring.wrapped(a + b),
    vector.subtract_wrapping: lambda ring, a, b: ring.wrapped(a - b),
    vector.multiply_wrapping: lambda ring, a, b: ring.wrapped(a * b),
    vector.divide_exactly: lambda ring, a, shift, _: top_bits(ring, a, shift),
    "add_wide_wrapping": lambda ring, a, b: ring.wrapped(a + b),
    "zero": lambda _: 0,
    "already_centred": lambda _, a, modulus: a,
    "at_most": lambda _, a, limit: Field(a, limit.bit_length() + 1),
    # A digit of another prime may be any number.
    "as_integer": lambda ring, a: ring.variable() if a is UNKNOWN else a,
}
