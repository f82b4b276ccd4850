"""The plan of a Toom-Cook or Toeplitz product modulo a power of two.

A k-way split evaluates at 2k - 1 points. Interpolation is done with the numerators of the
Lagrange basis alone: each smallest product is multiplied by 2^loss over its denominators, and the
result is shifted right once. So a 16-bit lane keeps 16 - loss bits.

A Toeplitz matrix-vector product (Paksoy and Cenk) is the same three maps, transposed.
"""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from itertools import permutations, product
from math import prod

from anyring.generator.core.bounds import require
from anyring.generator.plan.network import Form, Network

LANE_BITS = 16
Point = tuple[int, int]  # numerator, denominator
_POINTS: tuple[Point, ...] = ((0, 1), (1, 0), (1, 1), (-1, 1), (2, 1), (-2, 1), (1, 2))


@dataclass(frozen=True)
class Split:
    """One level. `denominators` checks its identity, on the very networks that are lowered."""

    ways: int

    @property
    def points(self) -> tuple[Point, ...]:
        return _POINTS[: 2 * self.ways - 1]

    @cached_property
    def evaluation(self) -> Network:
        """From the blocks of an operand to its value at each point."""
        network = Network(self.ways)
        blocks = [network.input(k) for k in range(self.ways)]

        def horner(terms: list[Form], step: int) -> Form:
            if len(terms) == 1:
                return terms[0]
            return network.combine(terms[0], 1, network.times(horner(terms[1:], step), step))

        for top, bottom in self.points:
            if not top or not bottom:
                value = blocks[-1 if top else 0]
            elif bottom > 1:
                value = horner(blocks[::-1], bottom)
            else:
                even, odd = (horner(blocks[k::2], top * top) for k in (0, 1))
                value = network.combine(even, 1 if top > 0 else -1, network.times(odd, abs(top)))
            network.outputs.append(value)
        return network

    @cached_property
    def numerators(self) -> Network:
        """From 2k blocks to two for each point: its Lagrange numerator at shifts 0 and 1."""
        networks = (self._filters(order) for order in permutations(self.points[2:]))
        return min(networks, key=lambda network: len(network.gates))

    def _filters(self, order: tuple[Point, ...]) -> Network:
        """Each numerator is a product of linear factors, applied in this order as filters."""
        network = Network(2 * self.ways)

        def filtered(factors: tuple[Point, ...], shift: int) -> Form:
            if not factors:
                return network.input(shift)
            (top, bottom), rest, gap = factors[-1], factors[:-1], 1
            if rest[-1:] == ((-top, bottom),):  # (z - t)(z + t) in one step
                top, rest, gap = top * top, rest[:-1], 2
            upper = network.times(filtered(rest, shift + gap), bottom)
            lower = network.times(filtered(rest, shift), abs(top))
            return network.combine(upper, -1 if top > 0 else 1, lower)

        for point in self.points:
            factors = tuple(other for other in order if other != point)
            network.outputs += [filtered(factors, shift + (point[0] != 0)) for shift in (0, 1)]
        return network

    @cached_property
    def denominators(self) -> list[int]:
        degree, rows = 2 * self.ways - 2, self.numerators.outputs[::2]
        values = [
            sum(c * top**j * bottom ** (degree - j) for j, c in enumerate(row[:-1]))
            for row, (top, bottom) in zip(rows, self.points, strict=True)
        ]
        require(
            all(values), f"the {self.ways}-way split has a numerator that vanishes at its point"
        )
        for i, k, j in product(range(self.ways), range(self.ways), range(degree + 1)):
            terms = zip(self.evaluation.outputs, rows, values, strict=True)
            total = sum(Fraction(at[i] * at[k] * row[j], value) for at, row, value in terms)
            require(total == (i + k == j), f"the {self.ways}-way split is not a product")
        return values

    @property
    def loss(self) -> int:
        """The bits that its divisions by two cost."""
        return max((value & -value).bit_length() - 1 for value in self.denominators)


split = cache(Split)


@dataclass(frozen=True)
class Splitting:
    """Levels of splits, outermost first, down to schoolbook products of `leaf` coefficients."""

    ways: tuple[int, ...]
    leaf: int
    toeplitz: bool

    @property
    def splits(self) -> list[Split]:
        return [split(ways) for ways in self.ways]

    @property
    def length(self) -> int:
        return prod(self.ways) * self.leaf

    @property
    def leaves(self) -> int:
        return prod(2 * ways - 1 for ways in self.ways)

    @property
    def loss(self) -> int:
        return sum(level.loss for level in self.splits)

    def scales(self, bits: int) -> list[int]:
        """Each leaf's factor. It leaves the product at the top of its lane."""
        spare = LANE_BITS - bits
        require(self.loss <= spare, f"{self} loses {self.loss} bits, and only {spare} are spare")
        paths = product(*(level.denominators for level in self.splits))
        factors = (Fraction(1 << spare, prod(path)) for path in paths)
        lane = 1 << LANE_BITS
        return [f.numerator * pow(f.denominator, -1, lane) % lane for f in factors]

    def about_scales(self, bits: int) -> str:
        return (
            f"The scale of each smallest product: 2^{LANE_BITS - bits} over the denominators of "
            "its interpolation, modulo 2^16."
        )

    def __str__(self) -> str:
        method = "Toeplitz" if self.toeplitz else "Toom-Cook"
        return f"{method} {self.length} = {' x '.join(map(str, (*self.ways, self.leaf)))}"
