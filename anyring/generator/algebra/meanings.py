"""What each operation of a multiplier computes, modulo one number, once its bounds are checked.

A meaning takes the residues and the operands. It is found by the operation's name.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from anyring.generator.algebra.polynomials import (
    HALFWORD,
    UNKNOWN,
    Pair,
    Quotient,
    Residues,
    Scalar,
)

_WORD = 1 << 32
Meaning = Callable[..., Any]


def _montgomery(ring: Residues, total: Scalar, negated_inverse: int, modulus: int) -> Scalar:
    return ring.only_if_divides(modulus, total * pow(_WORD, -1, modulus))


def _small_plantard(
    ring: Residues, b: Scalar, fraction: int, modulus: int, bits: int = 32
) -> Scalar:
    """The fraction is ζ 2^bits / modulus, rounded."""
    zeta = (fraction * modulus + (1 << bits - 1)) >> bits
    return ring.only_if_divides(modulus, b) * zeta


def _plantard(ring: Residues, b: Scalar, upper: int, lower: int, modulus: int) -> Scalar:
    return _small_plantard(ring, b, (upper << 32) + lower, modulus, bits=64)


def _both(a: Scalar, b: Scalar) -> list[Scalar]:
    return [a + b, a - b]


def _remainder(ring: Residues, half: int, rest: int, *operands: Scalar) -> Scalar:
    terms = zip(operands[::3], operands[1::3], strict=True)
    return ring.only_if_divides(-half - rest, sum(digit * weight for digit, weight in terms))


OF_WORDS: dict[str, Meaning] = {
    "add": lambda _, a, b: a + b,
    "subtract": lambda _, a, b: a - b,
    "sum_and_difference": lambda _, a, b: _both(a, b),
    "short_butterfly": lambda _, a, b, factor: _both(a, b * factor),
    "wide_product": lambda _, a, b: a * b,
    "wide_accumulate": lambda _, total, a, b: total + a * b,
    "montgomery_reduce": _montgomery,
    "barrett_reduce": lambda ring, a, _, modulus: ring.only_if_divides(modulus, a),
    "small_plantard_multiply": _small_plantard,
    "plantard_multiply": _plantard,
    "small_plantard_butterfly": lambda ring, a, *rest: _both(a, _small_plantard(ring, *rest)),
    "plantard_butterfly": lambda ring, a, *rest: _both(a, _plantard(ring, *rest)),
    "keep_low_bits": lambda ring, a, bits: ring.only_if_divides(1 << bits, a),
    "add_wrapping": lambda ring, total, a, b: ring.only_if_divides(_WORD, total + a * b),
    "remainder": _remainder,
    "as_residue": lambda _, a, modulus: a,
    "already_centred": lambda _, a, modulus: a,
    # A digit of another prime may be any number.
    "as_integer": lambda ring, a: ring.variable() if a is UNKNOWN else a,
}


def halves(word: Any) -> Pair:
    if isinstance(word, int):
        return Pair(word % HALFWORD, word >> 16)
    return word if isinstance(word, Pair) else Pair(word, UNKNOWN)


def _top_bits(lane: Scalar, shift: Pair, bits: Pair) -> Quotient | Scalar:
    return Quotient(lane, shift.low) if shift.low + bits.low == 16 else UNKNOWN


def _sums_of_products(first: str, further: str, product: Meaning) -> dict[str, Meaning]:
    return {first: product, further: lambda a, b, total: total.low + product(a, b)}


# Modulo 2^16 alone. These take pairs, and a result that is no pair is the lower half of its word.
OF_PAIRS: dict[str, Meaning] = {
    "uadd16": lambda a, b: Pair(a.low + b.low, a.high + b.high),
    "usub16": lambda a, b: Pair(a.low - b.low, a.high - b.high),
    "as_halves": lambda a: a,
    "lower_and_upper": lambda a, b: Pair(a.low, b.high),
    "scale_and_pair": lambda a, b, scale: Pair(a.low * scale.low, b.low * scale.low),
    "divide_exactly": lambda a, *field: Pair(_top_bits(a.low, *field), _top_bits(a.high, *field)),
    "signed_field": lambda a, *field: _top_bits(a.low, *field),
    **_sums_of_products("smuad", "smlad", lambda a, b: a.low * b.low + a.high * b.high),
    **_sums_of_products("smuadx", "smladx", lambda a, b: a.low * b.high + a.high * b.low),
    **_sums_of_products("smulbb", "smlabb", lambda a, b: a.low * b.low),
    **_sums_of_products("smultt", "smlatt", lambda a, b: a.high * b.high),
}
