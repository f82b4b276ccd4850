"""The plan of a number-theoretic transform: plain data, with no instructions in it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, count, pairwise
from math import gcd, isqrt, lcm, prod

from sympy import isprime, primitive_root

from anyring.generator.core.bounds import centre, require
from anyring.generator.core.integers import round_up


def grouped(radices: Sequence[int], sizes: Sequence[int]) -> tuple[tuple[int, ...], ...]:
    return tuple(tuple(radices[start:end]) for start, end in pairwise(accumulate((0, *sizes))))


@dataclass(frozen=True)
class Shape:
    """How x^length ± 1 is split into factors of a small degree.

    Each layer splits every factor by its radix, 2 or 3. The layers of one pass run in registers.
    With Good's trick x stands for y z, where y^leaves = z^degree = 1, so no factor has a twist.
    A trinomial's first layer splits it into x^(length / 2) - ζ and - 1 / ζ, for ζ of order 6 or 3.
    """

    length: int
    negacyclic: bool
    passes: tuple[tuple[int, ...], ...]
    good: bool = False
    inverse_sizes: tuple[int, ...] = ()  # layers in each pass of the inverse, if they differ
    unroll: int = 16  # coefficients in one pass of an inner loop
    middle_sign: int = 0  # of a trinomial, in which x^length = middle_sign x^(length / 2) - 1

    def __post_init__(self) -> None:
        require(self.length % self.leaves == 0, "the radices must divide the length")
        require(not self.middle_sign or self.radices[0] == 2, "a trinomial first splits in two")
        coprime = gcd(self.leaves, self.degree) == 1 and self.is_cyclic
        require(coprime or not self.good, "Good's trick needs a cyclic ring and coprime factors")

    @cached_property
    def radices(self) -> tuple[int, ...]:
        return tuple(radix for layers in self.passes for radix in layers)

    @property
    def inverse_passes(self) -> tuple[tuple[int, ...], ...]:
        """Listed, like `passes`, from the first layer on. They run in the opposite order."""
        return grouped(self.radices, self.inverse_sizes) if self.inverse_sizes else self.passes

    @cached_property
    def leaves(self) -> int:
        return prod(self.radices)

    @cached_property
    def degree(self) -> int:
        return self.length // self.leaves

    @property
    def is_cyclic(self) -> bool:
        return not (self.negacyclic or self.middle_sign)

    @property
    def root_order(self) -> int:
        if self.middle_sign:
            return self.leaves // 2 * (6 if self.middle_sign > 0 else 3)
        return self.leaves * (2 if self.negacyclic else 1)

    @property
    def expanded_degree(self) -> int:
        """The distinct entries of the matrix that multiplies by one residue of a factor."""
        return self.degree if self.good else 2 * self.degree - 1

    @property
    def expanded_length(self) -> int:
        return self.leaves * self.expanded_degree

    def position(self, exponent: int) -> int:
        """Where the coefficient of x^exponent is kept."""
        if self.good:
            return exponent % self.leaves * self.degree + exponent % self.degree
        return exponent

    def __str__(self) -> str:
        layers = "".join(f"({'·'.join(map(str, layers))})" for layers in self.passes)
        ring = f"x^{self.length} {'+' if self.negacyclic else '-'} 1"
        if self.middle_sign:
            ring = (
                f"x^{self.length} {'-' if self.middle_sign > 0 else '+'} x^{self.length // 2} + 1"
            )
        text = f"{ring} by {layers} to degree {self.degree}"
        return f"{text}, Good's trick" if self.good else text


def halving(length: int, *layers: int) -> Shape:
    """x^length + 1 by layers of radix 2, with this many in each pass."""
    return Shape(length, negacyclic=True, passes=tuple((2,) * count for count in layers))


@dataclass(frozen=True)
class Transform:
    """A shape, modulo a prime that has the roots of unity for it."""

    shape: Shape
    modulus: int
    root: int | None = None  # of order shape.root_order, where a standard fixes it

    def __post_init__(self) -> None:
        order = self.shape.root_order
        require(isprime(self.modulus) and self.modulus > 2, f"{self.modulus} is not an odd prime")
        require(self.modulus % order == 1, f"{self.modulus} has no root of unity of order {order}")

    @cached_property
    def powers(self) -> list[int]:
        order = self.shape.root_order
        root = self.root or pow(
            int(primitive_root(self.modulus)), (self.modulus - 1) // order, self.modulus
        )
        return [centre(pow(root, k, self.modulus), self.modulus) for k in range(order)]

    def power(self, exponent: int) -> int:
        """A power of the primitive root of order shape.root_order, centred."""
        return self.powers[exponent % self.shape.root_order]

    @cached_property
    def exponents(self) -> list[list[int]]:
        """After l layers, factor f is x^k - power(exponents[l][f])."""
        order = self.shape.root_order
        levels = [[order // 2 if self.shape.negacyclic else 0]]
        if self.shape.middle_sign:
            levels.append([self.shape.leaves // 2, order - self.shape.leaves // 2])
        for radix in self.shape.radices[len(levels) - 1 :]:
            levels.append([(e + k * order) // radix for e in levels[-1] for k in range(radix)])
        return levels


def primes(shape: Shape, least: int) -> Iterator[int]:
    """The primes from `least` up that suit the shape."""
    step = lcm(2, shape.root_order)
    return (p for p in count(round_up(least - 1, step) + 1, step) if isprime(p))


def primes_with_short_root(shape: Shape, least: int) -> Iterator[int]:
    """The suitable primes k^2 + 1 from `least` up: their square root of -1, k, is small."""
    candidates = (k * k + 1 for k in count(isqrt(least) + 1))
    return (p for p in candidates if p % shape.root_order == 1 and isprime(p))
