"""The kernels of a product modulo x^n + 1, by a transform down to factors of degree 4.

A factor's residue is one vector, so no lane ever moves. Known factors multiply by Barrett's method,
and the reused operand keeps its twisted copy (Becker, Hwang, Kannwischer, Yang and Yang, 2022).
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from anyring.generator.core.bounds import Interval, centre, require
from anyring.generator.core.check import Proof, check
from anyring.generator.core.ir import S8, S16, S32, U8, Builder, Kind, Loop, Pointer, Reducer, Value
from anyring.generator.plan.transform import Transform
from anyring.generator.targets.neon import operations as op
from anyring.generator.targets.neon.operations import LANES, VECTOR
from anyring.generator.targets.scalar import WORD

Sink = Callable[[int, Value], None]
_WIDENED = {S16: op.WIDENED_S16, U8: op.WIDENED_U8, S8: op.WIDENED_S8}


def load_widened(code: Builder, array: Pointer, index: int) -> Value:
    return code.compute(op.any_lane, code.load(array, index, _WIDENED[array.buffer.kind]))


def reciprocal(modulus: int, factor: int = 1) -> int:
    return ((factor << 32) + modulus) // (2 * modulus)


class Ntt:
    def __init__(self, code: Builder, plan: Transform) -> None:
        require(plan.shape.degree == LANES and plan.shape.negacyclic, "no such shape for Neon")
        self.code, self.plan, self.q, self.length = code, plan, plan.modulus, plan.shape.length
        code.reducer = Reducer(op.barrett_reduce, (reciprocal(self.q), self.q))

    def times(self, a: Value, residues: Sequence[int], loop: Loop) -> Value:
        """a times a known residue for each pass of the loop."""
        factors = [centre(residue, self.q) for residue in residues]
        companions = [reciprocal(self.q, factor) for factor in factors]
        constants = (self.code.varying(loop, words) for words in (factors, companions))
        return self.code.compute(op.barrett_multiply, a, *constants, self.code.constant(self.q))

    def _passes(self) -> Iterator[tuple[int, int]]:
        """For each pass: the layers before it, and its own."""
        done = 0
        for radices in self.plan.shape.passes:
            yield done, len(radices)
            done += len(radices)

    def _butterflies(
        self, done: int, depth: int, width: int
    ) -> Iterator[tuple[int, int, list[int]]]:
        """Of one layer of a pass: two of the vectors, and the root's exponent in each factor."""
        gap, children = width >> depth + 1, self.plan.exponents[done + depth + 1]
        for i in (i for i in range(width) if not i & gap):
            yield i, i + gap, children[i // gap :: 2 << depth]

    def _columns(self, done: int, layers: int, *pointers: Pointer) -> Iterator[tuple[Loop, range]]:
        """Opens the loops of a pass, and gives the outer one and where each vector starts."""
        span, label = self.length >> done, f"layers {done + 1} to {done + layers}"
        starts = range(0, span, span >> layers)
        with self.code.loop(1 << done, dict.fromkeys(pointers, span), label) as loop:
            for _ in self.code.each(range(starts.step // LANES), dict.fromkeys(pointers, LANES)):
                yield loop, starts

    def forward(self, work: Pointer, source: Pointer) -> None:
        """The square root of -1 is small, so the first layer needs no reduction."""
        code = self.code
        for done, layers in self._passes():
            for loop, starts in self._columns(done, layers, work, source):
                values = [
                    code.load(work, i, VECTOR) if done else load_widened(code, source, i)
                    for i in starts
                ]
                for depth in range(layers):
                    for i, j, exponents in self._butterflies(done, depth, len(starts)):
                        roots = [*map(self.plan.power, exponents)]
                        if done + depth:
                            b = self.times(values[j], roots, loop)
                        else:
                            b = code.compute(op.multiply, values[j], code.constant(roots[0]))
                        values[i], values[j] = code.compute_all(op.sum_and_difference, values[i], b)
                    code.mark(f"layer {done + depth + 1}", *values)
                for start, value in zip(starts, values, strict=True):
                    code.store(work, start, value, VECTOR)

    def inverse(self, work: Pointer, worst: int, sink: Sink, *moving: Pointer) -> None:
        """Gives the sink the integers within ±worst. Its pointers move in step with `work`."""
        code = self.code
        for done, layers in reversed([*self._passes()]):
            for loop, starts in self._columns(done, layers, work, *moving):
                values = [code.load(work, start, VECTOR) for start in starts]
                for depth in reversed(range(layers)):
                    for i, j, exponents in self._butterflies(done, depth, len(starts)):
                        values[i], b = code.compute_all(op.sum_and_difference, values[i], values[j])
                        values[j] = self.times(b, [self.plan.power(-e) for e in exponents], loop)
                    code.mark(f"inverse layer {done + depth + 1}", *values)
                for start, value in zip(starts, values, strict=True):
                    if done:
                        code.store(work, start, value, VECTOR)
                    else:
                        sink(start, code.compute(op.lift, value, self.q, worst))


def forward(name: str, plan: Transform, kind: Kind, holds: Interval) -> Proof:
    code, n = Builder(name, "Transforms a polynomial."), plan.shape.length
    Ntt(code, plan).forward(code.argument("out", S32, n), code.argument("in", kind, n, holds))
    return check(code.kernel)


def expand(plan: Transform, transformed: Proof) -> Proof:
    """ζ b then b, for each factor, with the scale that the narrowing and the inverse need."""
    code = Builder("ntt_expand", "Prepares a transformed operand for any number of products.")
    out = code.argument("expanded", S32, 2 * plan.shape.length)
    poly = code.argument("poly", S32, plan.shape.length, transformed.output("out"))
    ntt, scale = Ntt(code, plan), WORD * pow(plan.shape.leaves, -1, plan.modulus)
    with code.loop(plan.shape.leaves, {out: 2 * LANES, poly: LANES}, "one factor") as loop:
        value, twists = code.load(poly, 0, VECTOR), [plan.power(e) for e in plan.exponents[-1]]
        code.store(out, 0, ntt.times(value, [twist * scale for twist in twists], loop), VECTOR)
        code.store(out, LANES, ntt.times(value, [scale], loop), VECTOR)
    return check(code.kernel)


def multiply(plan: Transform, transformed: Proof, expanded: Proof, terms: int = 1) -> Proof:
    about = f"Sums {terms} products" if terms > 1 else "Writes the product"
    code = Builder("ntt_multiply", f"{about} of transformed and expanded. `sum` may be `polys`.")
    n, q = plan.shape.length, plan.modulus
    out = code.argument("sum", S32, n)
    polys = code.argument("polys", S32, terms * n, transformed.output("out"))
    operands = code.argument("operands", S32, 2 * terms * n, expanded.output("expanded"))
    with code.loop(
        plan.shape.leaves, {out: LANES, polys: LANES, operands: 2 * LANES}, "one factor"
    ):
        total: tuple[Value, ...] = ()
        for first in range(0, terms * n, n):
            a = code.load(polys, first, VECTOR)
            for lane in range(LANES):
                column = code.load(operands, 2 * first + LANES - lane, VECTOR)
                total = code.compute_all(
                    op.add_term if total else op.first_term, *total, column, a, lane
                )
        constants = code.constant(pow(q, -1, WORD)), code.constant(q)
        product = code.compute(op.montgomery_narrow, *total, *constants)
        code.mark("products", product)
        code.store(out, 0, product, VECTOR)
    return check(code.kernel)
