"""Multiplies transformed polynomials, one factor x^degree - ζ of the ring at a time.

Multiplying by b modulo such a factor is a matrix that is constant along its diagonals. At degree 3:

    row 0     b₀  ζb₂  ζb₁     a₀
    row 1     b₁   b₀  ζb₂  ×  a₁
    row 2     b₂   b₁   b₀     a₂

So b is *expanded* to its diagonals, ζb₁ ζb₂ b₀ b₁ b₂, and row r takes a_k times the entry r - k
places after b₀. With Good's trick ζ is 1, and the entries before b₀ need not be stored.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from math import gcd

from anyring.generator.core import scalar as op
from anyring.generator.core.ir import S32, Pointer, Value, scaled, split_evenly
from anyring.generator.lower.arithmetic import Arithmetic, Twiddle
from anyring.generator.plan.transform import Transform

_FACTORS_IN_A_PASS = {1: 8, 2: 4, 3: 2}  # by degree; a larger factor fills a loop's body alone
Place = tuple[Pointer, int]  # an array, and the index in it of a factor's coefficient 0


class Factors:
    def __init__(self, arithmetic: Arithmetic, plan: Transform) -> None:
        self.arithmetic, self.code = arithmetic, arithmetic.code
        self.plan, self.shape, self.degree = plan, plan.shape, plan.shape.degree
        self.expanded_degree = 2 * self.degree if self._twists_all else self.shape.expanded_degree

    @property
    def _twists_all(self) -> bool:
        """Nothing reads ζb₀, unless the word that holds b₀ also holds b₁."""
        return False

    def expand(self, out: Pointer, transformed: Pointer) -> None:
        """Write the diagonals of each factor's matrix."""
        size = self.expanded_degree
        for leaf, zeta in self._each_factor({out: size, transformed: self.degree}):
            middle = (leaf + 1) * size - self.degree
            self._twist((out, middle), (transformed, leaf * self.degree), zeta, copy=True)

    def multiply(
        self, out: Pointer, a: Pointer, b: Pointer, terms: int = 1, addend: Pointer | None = None
    ) -> None:
        """out = addend + the inner product of `terms` transformed a and expanded b.

        Each factor is read whole before it is written, so `out` may be `a` or `addend`.
        """
        shape, degree, size = self.shape, self.degree, self.expanded_degree
        strides = {pointer: degree for pointer in (out, a, addend) if pointer}
        for leaf, _ in self._each_factor(strides | {b: size}):
            start, middle = leaf * degree, (leaf + 1) * size - degree
            products = [
                ((a, term * shape.length + start), (b, term * shape.leaves * size + middle))
                for term in range(terms)
            ]
            for row, value in list(self._rows(products, addend, start)):
                self.code.store(out, start + row, value)

    def multiply_once(
        self, a: Pointer, b: Pointer, addend: Pointer | None = None, keep_b: bool = False
    ) -> Pointer:
        """Multiply two transformed operands, and return where the product lies.

        A factor of b is expanded over the spent one before it, or with `keep_b` into scratch. The
        product is added to `addend`, or else replaces the spent factor of a. So an operand that
        is overwritten needs `degree` words of room before it.
        """
        code, degree = self.code, self.degree
        out, shift = (addend, 0) if addend else (a, -degree)
        scratch = code.scratch("diagonals", S32, 2 * degree, first=True) if keep_b else None
        copy = scratch and (scratch.fork(degree), 0)
        for leaf, zeta in self._each_factor(dict.fromkeys((out, a, b), degree)):
            start = leaf * degree
            diagonals = copy or (b, start)
            self._twist(diagonals, (b, start), zeta, copy=keep_b)
            for row, value in self._rows([((a, start), diagonals)], addend, start):
                code.store(out, start + shift + row, value)
        return out.fork(shift)

    def _each_factor(self, strides: Mapping[Pointer, int]) -> Iterator[tuple[int, Twiddle]]:
        """The number and the ζ of each factor in one pass of a loop over them all."""
        leaves, zetas = self.shape.leaves, [self.plan.power(e) for e in self.plan.exponents[-1]]
        unroll = gcd(leaves, _FACTORS_IN_A_PASS.get(self.degree, 1))
        with self.code.loop(leaves // unroll, scaled(strides, unroll), "the factors") as loop:
            for leaf in range(unroll):
                yield leaf, Twiddle(zetas[leaf::unroll], loop)

    def _twist(self, target: Place, source: Place, zeta: Twiddle, copy: bool) -> None:
        """Write ζb just before the target, and with `copy` b itself at the target."""
        code, (out, middle), (b, start) = self.code, target, source
        for k in range(self.degree):
            needs_twist = (k > 0 or self._twists_all) and not self.shape.good
            if not (needs_twist or copy):
                continue
            value = self._load(b, start + k)
            if needs_twist:
                code.store(out, middle - self.degree + k, self.arithmetic.scale(value, zeta))
            if copy:
                code.store(out, middle + k, value)

    def _load(self, array: Pointer, index: int) -> Value:
        return self.arithmetic.residue(self.code.load(array, index))

    def _rows(
        self, products: Sequence[tuple[Place, Place]], addend: Pointer | None, start: int
    ) -> Iterator[tuple[int, Value]]:
        """Each row of a sum of matrix-vector products, with one reduction for the whole row."""
        all_rows = range(self.degree)
        # A sum takes two registers, so only three or four rows are in hand at once.
        for rows in split_evenly(all_rows, longest=4 if len(all_rows) % 3 else 3):
            totals: dict[int, Value] = {}
            for a, b in products:
                self._accumulate(totals, rows, a, b)
            for row in rows:
                value = self.arithmetic.reduce_sum(totals[row])
                if addend:
                    value = self.code.compute(op.add, value, self._load(addend, start + row))
                self.code.mark("products", value)
                yield row, value

    def _accumulate(self, totals: dict[int, Value], rows: range, a: Place, b: Place) -> None:
        """One diagonal after another, so that each is loaded, used up and forgotten."""
        (vector, start), (diagonals, middle), load = a, b, cache(self._load)
        for diagonal in range(rows[0] - self.degree + 1, rows[-1] + 1):
            place = diagonal % self.degree if self.shape.good else diagonal
            for row in reversed(rows):
                if 0 <= row - diagonal < self.degree:
                    x = load(vector, start + row - diagonal)
                    y = load(diagonals, middle + place)
                    totals[row] = self.arithmetic.accumulate(totals.get(row), x, y)
