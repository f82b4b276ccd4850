"""Lowers a whole product to 32-bit words."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from functools import cached_property, partial

from anyring.generator.core import rules
from anyring.generator.core import scalar as op
from anyring.generator.core.bounds import require
from anyring.generator.core.ir import S32, Builder, Pointer, Value, runs
from anyring.generator.lower import crt
from anyring.generator.lower.arithmetic import Twiddle
from anyring.generator.lower.folding import folded
from anyring.generator.lower.multiplier import Multiplier, Transforms
from anyring.generator.lower.ntt import Ntt, Sink, array_source
from anyring.generator.lower.reduction import reduce_digits
from anyring.generator.plan.transform import Transform
from anyring.generator.product import Product


class WordTransforms(Transforms):
    def multiplier(self, code: Builder, product: Product) -> WordMultiplier:
        return WordMultiplier(code, product, self)


class WordMultiplier(Multiplier):
    def __init__(self, code: Builder, product: Product, plan: Transforms) -> None:
        super().__init__(code, product, plan)
        can_fold = product.ring.middle <= 1 or not plan.shape.good
        require(can_fold, "Good's trick cannot fold this ring")
        self._ntts = [*map(self._transform, plan.primes)]
        first = self._ntts[0]
        self.transformed_length = self.sum_length = self.prepared_length = first.shape.length
        self.expanded_length = self.shape.leaves * first.factors.expanded_degree

    def _transform(self, prime: int) -> Ntt:
        return Ntt(self.code, Transform(self.shape, prime))

    @cached_property
    def _digits(self) -> list[Pointer]:
        """Made when first needed, at the bottom of the frame."""
        primes, n = self.primes[:0:-1], self.product.ring.n
        return [self.code.scratch(f"digits{k}", S32, n, first=True) for k in primes][::-1]

    def _work(self, name: str) -> Pointer:
        shape = self._ntts[0].shape
        return self.code.scratch(name, S32, shape.degree + shape.length).fork(shape.degree)

    def write(self, out: Pointer, a: Pointer, b: Pointer) -> None:
        code, n, terms = self.code, self.product.ring.n, self.product.terms
        areas = [self._work("first"), self._work("second")]
        if terms > 1:
            areas.append(self._work("sum"))
        for index, ntt in enumerate(self._ntts):
            first, second, *sums = (area.fork() for area in areas)
            operands = a.fork(), b.fork()
            for total in sums:
                code.fill_zeros(total, range(self.sum_length))
            strides = dict.fromkeys(operands, n)
            with code.loop(terms, strides, "one product") if sums else nullcontext():
                self._forward(index, first, operands[0])
                self._forward(index, second, operands[1], is_b=True)
                work = ntt.factors.multiply_once(first, second, sums[0] if sums else None)
            self._finish(index, work, out.fork())

    def prepare(self, prepared: Pointer, b: Pointer) -> None:
        """With `multiply`, the product in two halves, for a single prime. b is not expanded."""
        self._forward(0, prepared, b, is_b=True)

    def multiply(self, out: Pointer, a: Pointer, prepared: Pointer) -> None:
        (ntt,) = self._ntts
        work = self._work("work")
        self._forward(0, work, a)
        self._finish(0, ntt.factors.multiply_once(work, prepared, keep_b=True), out)

    def _expand(self, index: int, out: Pointer, b: Pointer) -> None:
        self._ntts[index].factors.expand(out, b)

    def _multiply(self, index: int, out: Pointer, a: Pointer, b: Pointer, adds: bool) -> None:
        self._ntts[index].factors.multiply(out, a, b, addend=out if adds else None)

    def _finish(self, index: int, work: Pointer, out: Pointer) -> None:
        ntt = self._ntts[index]
        sink = self._sink(ntt, index, out)
        if self.shape.length == self.product.ring.n and not self.shape.good:
            ntt.inverse(work, sink)
        else:
            ntt.inverse(work)
            self._fold(work, sink)

    def _forward(self, index: int, work: Pointer, operand: Pointer, is_b: bool = False) -> None:
        code, ntt, n = self.code, self._ntts[index], self.product.ring.n
        if not self.shape.good:
            ntt.forward(work, array_source(code, operand, n))
            return
        code.fill_zeros(work, range(self.shape.length))

        def scatter(k: int) -> None:
            code.store(work, self.shape.position(k), code.load(operand, k))

        self._sweep(range(n), [(work, 0)], {operand: 1}, scatter)
        ntt.forward(work)

    def _sweep(
        self,
        indices: range,
        shifts: Sequence[tuple[Pointer, int]],
        strides: Mapping[Pointer, int],
        body: Callable[[int], None],
    ) -> None:
        """Run `body` on each index, where these pointers are used at position(index + shift)."""
        shape = self.shape
        pitch = shape.degree if shape.good else 1
        unroll = shape.degree if shape.good else max(1, shape.unroll // 4)
        wraps = range(0, shape.length, shape.leaves) if shape.good else ()
        cuts = [wrap - shift for wrap in wraps for _, shift in shifts]
        strides = {pointer: pitch for pointer, _ in shifts} | dict(strides)
        for run in runs(indices.stop, indices.start, *cuts):
            if run.start >= indices.start:
                for index in self.code.each(run, strides, unroll):
                    body(index)

    def _fold(self, work: Pointer, sink: Sink) -> None:
        code, ring, position = self.code, self.product.ring, self.shape.position
        n, gap, top = ring.n, ring.gap, min(2 * ring.n - 1, self.shape.length)
        low, high = work.fork(), work.fork()
        middle = high if ring.middle < 8 else work.fork()
        cursors = {0: low, gap: middle, n: high}  # by how far above a coefficient each reads

        def add(total: Value, sign: int, term: Value) -> Value:
            return code.compute(op.add if sign > 0 else op.subtract, total, term)

        def read(index: int, distance: int) -> Value | None:
            if distance and not n <= index + distance < top:
                return None
            return code.load(cursors[distance], position(index + distance), reuse=distance > 0)

        def fold(index: int) -> None:
            total = folded(ring, partial(read, index), add)
            code.mark("folding", total)
            sink.write(index, total)

        if ring.middle_sign:  # what falls on the upper half itself
            for index in code.each(range(top - 1 - gap, n - 1, -1), {high: -1}):
                own, above = code.load(high, index), code.load(high, index + gap, reuse=True)
                code.store(high, index, add(own, ring.middle_sign, above))
        for run in runs(n, ring.middle, top - n, top - gap):
            self._sweep(run, [(low, 0), (middle, gap), (high, n)], sink.strides, fold)

    def _sink(self, ntt: Ntt, index: int, out: Pointer) -> Sink:
        code, product, primes, arithmetic = self.code, self.product, self.primes, ntt.arithmetic
        stored = [digits.fork() for digits in self._digits[: index + 1]]

        def write(at: int, residue: Value) -> None:
            if index == 0 and self.shape.is_cyclic:  # later digits take the scale for nothing
                residue = arithmetic.scale_exactly(residue, Twiddle([ntt.missing_scale]))
            digits = self._with_digit(arithmetic, stored, at, residue, ntt.missing_scale)
            if not digits:
                return
            addend = code.load(out, at) if product.accumulates else None
            if primes == (product.modulus,):
                if addend:
                    total = arithmetic.add(residue, arithmetic.residue(addend))
                    residue = arithmetic.scale_exactly(total, Twiddle([1]))
                result = code.compute(rules.already_centred, residue, product.modulus)
            else:
                digits = crt.lifted(code, digits, primes, product.worst)
                result = reduce_digits(code, digits, primes, product.worst, product.modulus, addend)
            code.mark("result", result)
            code.store(out, at, result)

        return Sink(write, dict.fromkeys([out, *stored], 1), centred=len(primes) == 1)
