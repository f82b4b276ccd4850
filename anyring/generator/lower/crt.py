"""Joins residues modulo several primes into one integer, d₀ + p₀ d₁ + p₀ p₁ d₂ + … (Garner)."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Protocol

from anyring.generator.core import rules
from anyring.generator.core.bounds import centre
from anyring.generator.core.ir import Builder, Value


class PrimeArithmetic(Protocol):
    """On words or on vectors."""

    modulus: int

    def residue(self, value: Value) -> Value: ...

    def weighted_sum(self, terms: Sequence[tuple[Value, int]], factor: int) -> Value:
        """The factor times the sum of each value times its weight."""


def weights(primes: Sequence[int], modulus: int) -> list[int]:
    """Of the digits."""
    return [centre(prod(primes[:k]), modulus) for k in range(len(primes))]


def next_digit(
    arithmetic: PrimeArithmetic,
    residue: Value,
    scale: int,
    digits: Sequence[Value],
    primes: Sequence[int],
) -> Value:
    """(scale × residue - d₀ - p₀ d₁ - …) / (p₀ p₁ …), modulo the next prime."""
    earlier, terms = primes[: len(digits)], [(residue, scale)]
    for digit, weight in zip(digits, weights(earlier, arithmetic.modulus), strict=True):
        terms.append((arithmetic.residue(digit), -weight))
    return arithmetic.weighted_sum(terms, pow(prod(earlier), -1, arithmetic.modulus))


def lifted(
    code: Builder, digits: Sequence[Value], primes: Sequence[int], worst: int
) -> list[Value]:
    """The digits of the one integer within ±worst. The last comes in as a residue."""
    *lower, last = digits
    if not lower:
        return [code.compute(rules.lift, last, primes[0], worst)]
    last, lift = code.compute(rules.as_integer, last), rules.lift_digits(len(digits))
    return [*lower, code.compute(lift, prod(primes), worst, *lower, last, *primes)]
