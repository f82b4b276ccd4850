"""Multiplies transformed polynomials on vectors, one factor x^degree - ζ of the ring at a time.

A factor that fills whole vectors is expanded to ζb and then b. Each column of its matrix is then
consecutive lanes of that (Becker, Hwang, Kannwischer, Yang and Yang's asymmetric multiplication).
Shorter factors are the target's own affair.
"""

from __future__ import annotations

from collections.abc import Sequence

from anyring.generator.core import vector
from anyring.generator.core.bounds import require
from anyring.generator.core.ir import Pointer, Value
from anyring.generator.core.lanes import LaneArithmetic
from anyring.generator.core.rules import at_most
from anyring.generator.lower.vector_ntt import VectorNtt

Sums = dict[int, Sequence[Value]]  # a wide sum for each vector of a group, by its first index


def expansion(target: LaneArithmetic, degree: int) -> int:
    """How many times as long an expanded operand is."""
    require(degree in target.degrees, f"{target.bits}-bit lanes have no product of degree {degree}")
    return target.short_factors.expansion[degree] if target.short_factors else 2


class VectorFactors:
    """An expanded operand also has the scale that the narrowing and the inverse transform need.

    One pass of a loop takes a *group*: a factor, or a vector of short ones.
    """

    def __init__(self, ntt: VectorNtt) -> None:
        self._ntt, self.code, self.arithmetic = ntt, ntt.code, ntt.arithmetic
        self.shape, self._short = ntt.plan.shape, ntt.target.short_factors
        self.expansion = expansion(ntt.target, self.shape.degree)
        self._group = max(self.shape.degree, self.code.width)
        self._groups = self.shape.length // self._group
        self._starts = range(0, self._group, self.code.width)
        # Columns overlap, so loads just after their stores stall. In 16 bits there is room to wait.
        self.expands_first = not self._short and ntt.target.bits == 16

    def expand(self, out: Pointer, b: Pointer) -> None:
        with self.code.loop(self._groups, {out: self.expansion * self._group, b: self._group}):
            self._expand_group(out, b)

    def multiply(
        self, out: Pointer, terms: Sequence[tuple[Pointer, Pointer]], adds: bool = False
    ) -> None:
        """Writes or adds the sum of each transformed a times its expanded b. `out` may be an a."""
        strides = {out: self._group}
        for a, b in terms:
            strides |= {a: self._group, b: self.expansion * self._group}
        with self.code.loop(self._groups, strides):
            self._multiply_group(out, terms, adds)

    @property
    def room_for_once(self) -> int:
        return self.expansion * (self.shape.length if self.expands_first else self._group)

    def multiply_once(
        self, out: Pointer, a: Pointer, b: Pointer, room: Pointer, adds: bool
    ) -> None:
        """Likewise for one b that is only transformed."""
        if self.expands_first:
            self.expand(room, b)
            self.multiply(out, [(a, room)], adds)
            return
        with self.code.loop(self._groups, dict.fromkeys((out, a, b), self._group)):
            self._expand_group(room, b)
            self._multiply_group(out, [(a, room)], adds)

    def _expand_group(self, out: Pointer, b: Pointer) -> None:
        code, arithmetic = self.code, self.arithmetic
        scale = pow(self.shape.leaves, -1, arithmetic.modulus) << code.target.bits
        zetas = self._ntt.zetas()[:: len(self._starts)]
        twists = [[zeta * scale for zeta in lanes] for lanes in zetas]
        for start in self._starts:
            value = arithmetic.load(b, start)
            plain = arithmetic.scale(value, scale, hoist=True)
            twisted = arithmetic.times(value, twists)
            if self._short:
                columns = self._short.expand(code, plain, twisted, self.shape.degree)
            else:
                columns = twisted, plain
            for k, column in enumerate(columns):
                code.store(out, k * self._group + start, column)
        arithmetic.mark("expanding")

    def _multiply_group(
        self, out: Pointer, terms: Sequence[tuple[Pointer, Pointer]], adds: bool
    ) -> None:
        code, arithmetic, limit = self.code, self.arithmetic, self._most_of_a(len(terms))
        sums: Sums = dict.fromkeys(self._starts, ())
        for a, b in terms:
            for start in self._starts:
                value = arithmetic.load(a, start)
                if limit < code.target.lane.range.high:
                    value = code.compute(at_most, value, limit)
                if self._short:
                    sums[0] = self._short.accumulate(code, sums[0], value, b, self.shape.degree)
                else:
                    self._add_columns(sums, value, start, b)
        for start, total in sums.items():
            product = arithmetic.narrow(total)
            if adds:
                product = arithmetic.add(product, 1, arithmetic.load(out, start))
            arithmetic.mark("products", product)
            code.store(out, start, product)

    def _most_of_a(self, terms: int) -> int:
        """So that the narrowed sum fits in a lane."""
        q, target = self.arithmetic.modulus, self.code.target
        room = (target.lane.range.high - q // 2 - 1) << target.bits
        most_of_b = 3 * q // 4 + 1 if target.bits == 16 else q
        return room // (terms * self.shape.degree * most_of_b)

    def _add_columns(self, sums: Sums, a: Value, start: int, b: Pointer) -> None:
        """`a` has the coefficients from `start` on. Each multiplies one column."""
        for lane in range(self.code.width):
            for row, total in sums.items():
                column = self.code.load(b, self.shape.degree + row - start - lane)
                step = vector.lane_accumulate if total else vector.lane_product
                sums[row] = self.code.compute_all(step, *total, column, a, lane)
