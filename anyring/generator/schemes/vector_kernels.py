"""A scheme's product modulo x^n + 1 on vectors, as a kernel for each stage of the multiplier.

A transformed array holds the residues modulo each prime in turn. Each kernel is checked on the
bounds that the one before it gives.
"""

from __future__ import annotations

from anyring.generator.core.bounds import Interval, hull
from anyring.generator.core.check import Proof, check
from anyring.generator.core.ir import Kind, Pointer
from anyring.generator.core.lanes import LaneArithmetic
from anyring.generator.lower.vector_factors import expansion
from anyring.generator.lower.vector_multiplier import VectorMultiplier, VectorTransforms
from anyring.generator.plan.transform import Shape
from anyring.generator.product import Product, Ring


class VectorKernels:
    def __init__(self, target: LaneArithmetic, shape: Shape, *primes: int) -> None:
        self.target, self.shape, self.primes = target, shape, primes
        self._length = len(primes) * shape.length
        self.expanded_length = expansion(target, shape.degree) * self._length

    def __str__(self) -> str:
        return f"{self.shape}, modulo {' and '.join(map(str, self.primes))}"

    def start(self, name: str, about: str) -> VectorMultiplier:
        """Of a product over the integers, whose last step is the scheme's own."""
        plan = VectorTransforms(self.shape, self.primes, self.target)
        product = Product(Ring(self.shape.length, -1), 1 << self.target.bits)
        return plan.multiplier(plan.builder(name, about), product)

    def argument(self, to: VectorMultiplier, name: str, producer: Proof, terms: int = 1) -> Pointer:
        """An array that holds `terms` outputs of an earlier kernel, with a bound for each prime."""
        (bounds,) = producer.outputs.values()
        size, holds = len(bounds) // len(self.primes), list[Interval]()
        for start in range(0, len(bounds), size):
            holds += [hull(filter(None, bounds[start : start + size]))] * size
        return to.code.argument(name, self.target.lane, terms * len(holds), holds * terms)

    def forward(self, name: str, kind: Kind, holds: Interval) -> Proof:
        multiplier = self.start(name, "Transforms a polynomial.")
        out = multiplier.code.argument("out", self.target.lane, self._length)
        poly = multiplier.code.argument("in", kind, self.shape.length, holds)
        for index, ntt in enumerate(multiplier.ntts):
            ntt.forward(out.fork(index * self.shape.length), poly)
        return check(multiplier.code.kernel)

    def expand(self, transformed: Proof) -> Proof:
        about = "Prepares a transformed operand for any number of products."
        multiplier = self.start("ntt_expand", about)
        out = multiplier.code.argument("expanded", self.target.lane, self.expanded_length)
        poly = self.argument(multiplier, "poly", transformed)
        for index, factors in enumerate(multiplier.factors):
            start = index * self.shape.length
            factors.expand(out.fork(factors.expansion * start), poly.fork(start))
        return check(multiplier.code.kernel)

    def multiply(self, transformed: Proof, expanded: Proof, terms: int = 1) -> Proof:
        action = f"Sums {terms} products" if terms > 1 else "Writes the product"
        about = f"{action} of transformed and expanded. `sum` may be `polys`."
        multiplier = self.start("ntt_multiply", about)
        out = multiplier.code.argument("sum", self.target.lane, self._length)
        polys = self.argument(multiplier, "polys", transformed, terms)
        operands = self.argument(multiplier, "operands", expanded, terms)
        for index, factors in enumerate(multiplier.factors):
            starts = range(index * self.shape.length, terms * self._length, self._length)
            pairs = [(polys.fork(at), operands.fork(factors.expansion * at)) for at in starts]
            factors.multiply(out.fork(starts[0]), pairs)
        return check(multiplier.code.kernel)
