"""Multiplies transformed polynomials on vectors, by the target's products of factors."""

from __future__ import annotations

from collections.abc import Sequence

from anyring.generator.core.bounds import BoundError
from anyring.generator.core.ir import Pointer, Value
from anyring.generator.core.rules import at_most
from anyring.generator.lower.vector_ntt import VectorNtt
from anyring.generator.targets.vector.lanes import FactorProducts, LaneArithmetic


def factor_products(target: LaneArithmetic, degree: int) -> FactorProducts:
    if target.factor_products is None or degree not in target.factor_products.expansion:
        raise BoundError(f"these {target.bits}-bit lanes have no product of degree {degree}")
    return target.factor_products


class VectorFactors:
    """An expanded operand also has the scale that the narrowing and the inverse transform need."""

    def __init__(self, ntt: VectorNtt) -> None:
        self.ntt, self.code, self.arithmetic, self.shape = (
            ntt,
            ntt.code,
            ntt.arithmetic,
            ntt.plan.shape,
        )
        self._products = factor_products(ntt.target, self.shape.degree)
        self.expansion = self._products.expansion[self.shape.degree]
        self._vectors = self.shape.length // self.code.width

    def expand(self, out: Pointer, b: Pointer) -> None:
        width = self.code.width
        with self.code.loop(self._vectors, {out: self.expansion * width, b: width}):
            self._expand_vector(out, b)

    def multiply(
        self, out: Pointer, terms: Sequence[tuple[Pointer, Pointer]], adds: bool = False
    ) -> None:
        """Writes or adds the sum of each transformed a times its expanded b. `out` may be an a."""
        width = self.code.width
        strides = {out: width}
        for a, b in terms:
            strides |= {a: width, b: self.expansion * width}
        with self.code.loop(self._vectors, strides):
            self._multiply_vector(out, terms, adds)

    @property
    def room_for_once(self) -> int:
        return self.expansion * (
            self.shape.length if self._products.columns_overlap else self.code.width
        )

    def multiply_once(
        self, out: Pointer, a: Pointer, b: Pointer, room: Pointer, adds: bool
    ) -> None:
        """Likewise for one b that is only transformed."""
        if self._products.columns_overlap:
            self.expand(room, b)
            self.multiply(out, [(a, room)], adds)
            return
        with self.code.loop(self._vectors, dict.fromkeys((out, a, b), self.code.width)):
            self._expand_vector(room, b)
            self._multiply_vector(out, [(a, room)], adds)

    def _expand_vector(self, out: Pointer, b: Pointer) -> None:
        code, arithmetic = self.code, self.arithmetic
        scale = pow(self.shape.leaves, -1, arithmetic.modulus) << code.target.bits
        twists = [[zeta * scale for zeta in lanes] for lanes in self.ntt.zetas()]
        value = arithmetic.load(b, 0)
        plain, twisted = arithmetic.scale(value, scale, hoist=True), arithmetic.times(value, twists)
        for k, column in enumerate(self._products.expand(code, plain, twisted, self.shape.degree)):
            code.store_vector(out, k * code.width, column)

    def _multiply_vector(
        self, out: Pointer, terms: Sequence[tuple[Pointer, Pointer]], adds: bool
    ) -> None:
        code, arithmetic = self.code, self.arithmetic
        total: Sequence[Value] = ()
        # The narrowed sum must fit in a lane. An expanded b is within 3/4 of the modulus.
        q, most = arithmetic.modulus, code.target.lane.range.high
        limit = (most - q // 2 - 1 << code.target.bits) // (
            len(terms) * self.shape.degree * (3 * q // 4 + 1)
        )
        for a, b in terms:
            value = arithmetic.load(a, 0)
            value = code.compute(at_most, value, limit) if limit < most else value
            total = self._products.accumulate(code, total, value, b, self.shape.degree)
        product = arithmetic.narrow(total)
        if adds:
            product = arithmetic.add(product, 1, arithmetic.load(out, 0))
        arithmetic.mark("products", product)
        code.store_vector(out, 0, product)
