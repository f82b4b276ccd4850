"""The kernels of a product modulo x^n + 1 on vectors, by transforms modulo one prime or two.

A transformed array holds the residues modulo the first prime, then those modulo the second. Each
kernel is checked on the bounds that the one before it gives.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from anyring.generator.core import rules
from anyring.generator.core.bounds import Interval, hull
from anyring.generator.core.check import Proof, check
from anyring.generator.core.ir import Kind, Pointer, Value
from anyring.generator.lower.vector_arithmetic import centred
from anyring.generator.lower.vector_factors import VectorFactors, factor_products
from anyring.generator.lower.vector_ntt import VectorNtt
from anyring.generator.plan.transform import Shape, Transform
from anyring.generator.targets.vector.lanes import LaneArithmetic, VectorBuilder


class VectorProduct:
    def __init__(self, target: LaneArithmetic, shape: Shape, *primes: int) -> None:
        self.target, self.shape, self.primes = target, shape, primes
        self._expansion = factor_products(target, shape.degree).expansion[shape.degree]
        self.transformed_length = len(primes) * shape.length
        self.expanded_length = self._expansion * self.transformed_length

    def __str__(self) -> str:
        return f"{self.shape}, modulo {' and '.join(map(str, self.primes))}"

    def _transforms(self, code: VectorBuilder) -> list[tuple[int, VectorNtt]]:
        """Each with the index at which its residues start."""
        transforms = (VectorNtt(code, Transform(self.shape, prime)) for prime in self.primes)
        return [(k * self.shape.length, ntt) for k, ntt in enumerate(transforms)]

    def argument(self, code: VectorBuilder, name: str, producer: Proof, terms: int = 1) -> Pointer:
        """An array that holds `terms` outputs of an earlier kernel, with a bound for each prime."""
        (bounds,) = producer.outputs.values()
        size, holds = len(bounds) // len(self.primes), list[Interval]()
        for start in range(0, len(bounds), size):
            holds += [hull(filter(None, bounds[start : start + size]))] * size
        return code.argument(name, self.target.lane, terms * len(holds), holds * terms)

    def forward(self, name: str, kind: Kind, holds: Interval) -> Proof:
        code = VectorBuilder(name, "Transforms a polynomial.", self.target)
        out = code.argument("out", self.target.lane, self.transformed_length)
        poly = code.argument("in", kind, self.shape.length, holds)
        for start, ntt in self._transforms(code):
            ntt.forward(out.fork(start), poly)
        return check(code.kernel)

    def expand(self, transformed: Proof) -> Proof:
        about = "Prepares a transformed operand for any number of products."
        code = VectorBuilder("ntt_expand", about, self.target)
        out = code.argument("expanded", self.target.lane, self.expanded_length)
        poly = self.argument(code, "poly", transformed)
        for start, ntt in self._transforms(code):
            VectorFactors(ntt).expand(out.fork(self._expansion * start), poly.fork(start))
        return check(code.kernel)

    def multiply(self, transformed: Proof, expanded: Proof, terms: int = 1) -> Proof:
        action = f"Sums {terms} products" if terms > 1 else "Writes the product"
        about = f"{action} of transformed and expanded. `sum` may be `polys`."
        code = VectorBuilder("ntt_multiply", about, self.target)
        out = code.argument("sum", self.target.lane, self.transformed_length)
        polys = self.argument(code, "polys", transformed, terms)
        operands = self.argument(code, "operands", expanded, terms)
        for start, ntt in self._transforms(code):
            indices = range(start, terms * self.transformed_length, self.transformed_length)
            pairs = [(polys.fork(i), operands.fork(self._expansion * i)) for i in indices]
            VectorFactors(ntt).multiply(out.fork(start), pairs)
        return check(code.kernel)

    def inverse(
        self,
        code: VectorBuilder,
        work: Pointer,
        worst: int,
        sink: Callable[[int, Value, Value | None], None],
        moving: Sequence[Pointer],
        centre_high: bool = False,
    ) -> None:
        """Gives the sink an index, low and high. The product, within ±worst, is low + p₀ high.

        One prime gives no high digit. `centre_high` is for two that leave too little margin.
        """
        (_, first), (start, last) = (self._transforms(code)[k] for k in (0, -1))
        p, q, arithmetic = self.primes[0], self.primes[-1], last.arithmetic

        def join(index: int, residue: Value) -> None:
            if p == q:
                sink(index, code.compute(rules.lift, residue, p, worst), None)
                return
            low = code.compute(rules.as_integer, code.load_vector(work, index))
            high = arithmetic.next_digit(residue, [low], [p])
            high = code.compute(rules.as_integer, centred(code, high, q) if centre_high else high)
            high = code.compute(rules.lift_digit, low, high, p, p * q, worst)
            code.mark("high digit", high)
            sink(index, low, high)

        if p != q:
            first.inverse(work)
        last.inverse(work.fork(start), join, [work, *moving])
