"""A kernel's values modulo one number, as polynomials in its inputs, known at random points."""

from __future__ import annotations

import os
from dataclasses import dataclass
from math import ceil, log2
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sympy import isprime

from anyring.generator.core.integers import HALFWORD, rounded_div

MOST_DEGREE = 2
_CONFIDENCE_BITS = 144  # 128, and 16 for looking a value up among up to 4096 coefficients

Points = NDArray[Any]  # the last axis runs over the points


class Lift(NamedTuple):
    """A value that the checker takes for an integer within ±worst."""

    value: Scalar
    worst: int


class Residues:
    """The integers modulo at most 2^32, at enough points to tell two polynomials apart."""

    def __init__(self, modulus: int) -> None:
        # How often a polynomial of degree 2 that is not always zero can be zero.
        miss = 2 / modulus if modulus > 2 and isprime(modulus) else 6 / 7
        self.modulus, self.count = modulus, ceil(_CONFIDENCE_BITS / -log2(miss))
        self.dtype = np.uint16 if modulus == HALFWORD else np.uint64
        self.lifts: list[Lift] = []  # that a kernel has made so far

    def reduce(self, points: Points) -> Points:
        return points if self.modulus == HALFWORD else points % np.uint64(self.modulus)

    def variable(self) -> Polynomial:
        drawn = os.urandom(self.count * np.dtype(self.dtype).itemsize)
        return Polynomial(self, self.reduce(np.frombuffer(drawn, self.dtype)), 1)

    def only_if_divides(self, modulus: int, value: Scalar) -> Scalar:
        """What remains of a result that is only congruent to `value` modulo `modulus`."""
        if modulus % self.modulus:
            return UNKNOWN
        if isinstance(value, int):  # it is no longer known exactly
            return Polynomial(self, np.full(self.count, value % self.modulus, self.dtype), 0)
        return value

    def wrapped(self, value: Scalar) -> Scalar:
        return self.only_if_divides(HALFWORD, value)

    def montgomery(self, total: Scalar, modulus: int, bits: int) -> Scalar:
        return self.only_if_divides(modulus, total * pow(2, -bits, modulus))

    def plantard(self, b: Scalar, fraction: int, modulus: int, bits: int = 32) -> Scalar:
        """The fraction is ζ 2^bits / modulus, rounded."""
        zeta = rounded_div(fraction * modulus, 1 << bits)
        return self.only_if_divides(modulus, b) * zeta

    def digit(self, residue: Scalar) -> Scalar:
        """A residue of another prime, once it is taken for an integer, may be any number."""
        return self.variable() if residue is UNKNOWN else residue


class Unknown:
    """A value of which nothing is known in this modulus. So is all that is computed from it."""

    def _absorb(self, other: Scalar) -> Unknown:
        return self

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = _absorb


UNKNOWN = Unknown()


@dataclass(eq=False, slots=True)
class Polynomial:
    residues: Residues
    points: Points
    degree: int  # at most

    def __add__(self, other: Scalar) -> Scalar:
        if isinstance(other, Unknown):
            return other
        points, degree = self._points_and_degree(other)
        return self._like(self.points + points, max(self.degree, degree))

    def __mul__(self, other: Scalar) -> Scalar:
        if isinstance(other, Unknown):
            return other
        points, degree = self._points_and_degree(other)
        if self.degree + degree > MOST_DEGREE:
            return UNKNOWN
        return self._like(self.points * points, self.degree + degree)

    __radd__, __rmul__ = __add__, __mul__

    def __sub__(self, other: Scalar) -> Scalar:
        return self + other * -1

    def __rsub__(self, other: Scalar) -> Scalar:
        return self * -1 + other

    def _points_and_degree(self, other: Polynomial | int) -> tuple[Points | int, int]:
        if isinstance(other, int):
            return other % self.residues.modulus, 0
        return other.points, other.degree

    def _like(self, points: Points, degree: int) -> Polynomial:
        return Polynomial(self.residues, self.residues.reduce(points), degree)


Scalar = int | Polynomial | Unknown  # an int is a constant, known exactly
