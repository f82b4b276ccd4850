"""Lowers a whole product to pairs of 16-bit lanes, on the Cortex-M4.

A word holds the coefficients of x^2k and x^(2k + 1). Factors of even degree are polynomials in x²,
so a transform of half the length takes both lanes through the same butterflies.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property

from anyring.generator.core.bounds import INT16, INT32, Bound, Interval, Lanes, require
from anyring.generator.core.integers import round_up
from anyring.generator.core.ir import S8, S16, S32, Builder, Pointer, Value, scaled, split_evenly
from anyring.generator.lower.arithmetic import Twiddle
from anyring.generator.lower.factors import Factors, Place
from anyring.generator.lower.multiplier import Transforms
from anyring.generator.lower.ntt import Ntt, Sink, Source, array_sink, array_source
from anyring.generator.lower.word_multiplier import WordMultiplier, WordTransforms
from anyring.generator.plan.transform import Transform
from anyring.generator.product import Product
from anyring.generator.targets.m4 import pairs, simd
from anyring.generator.targets.m4.paired_arithmetic import (
    PairedArithmetic,
    add_products,
    biased,
    reduce_products,
)

_TILE_WORDS = 2  # of a product: each takes two sums


class PairedTransforms(WordTransforms):
    @property
    def lane_bits(self) -> int:
        return 16

    def element(self, lanes: Interval) -> Bound:
        return Lanes((lanes, lanes))

    def multiplier(self, code: Builder, product: Product) -> PairedMultiplier:
        return PairedMultiplier(code, product, self)


class PairedFactors(Factors):
    """Degrees, rows and diagonals count words. Each instruction makes two products."""

    @property
    def _twists_all(self) -> bool:
        return True

    def _rows(
        self, products: Sequence[tuple[Place, Place]], addend: Pointer | None, start: int
    ) -> Iterator[tuple[int, Value]]:
        code, modulus = self.code, self.plan.modulus
        for rows in split_evenly(range(self.degree), _TILE_WORDS):
            even: dict[int, Value] = {}
            odd: dict[int, Value] = {}
            for (a, first), (b, middle) in products:
                load = cache(self._load)
                for diagonal in range(rows[0] - self.degree + 1, rows[-1] + 1):
                    # With (b₂, b₃) on this diagonal, (a₀, a₁) gives a₀b₃ + a₁b₂ and a₀b₂ + a₁b₁.
                    below, word = load(b, middle + diagonal - 1), load(b, middle + diagonal)
                    mixed = code.compute(simd.lower_and_upper, word, below)
                    for row in rows:
                        if 0 <= row - diagonal < self.degree:
                            x = load(a, first + row - diagonal)
                            even[row] = add_products(code, pairs.DOT, x, mixed, even.get(row))
                            odd[row] = add_products(code, pairs.CROSSWISE, x, word, odd.get(row))
            for row in rows:
                lanes = (reduce_products(code, sums[row], modulus) for sums in (even, odd))
                value = code.compute(pairs.pair_up, *lanes)
                if addend:
                    value = self.arithmetic.add(value, self._load(addend, start + row))
                code.mark("products", value)
                yield row, value


class PairedMultiplier(WordMultiplier):
    """Only the transforms and the factors are paired. Folding and the CRT take whole words."""

    def __init__(self, code: Builder, product: Product, plan: Transforms) -> None:
        require(product.kind is S16 and plan.shape.degree % 2 == 0, f"{plan} does not make pairs")
        self._unpaired = [Ntt(code, Transform(plan.shape, p), gain=-1) for p in plan.primes]
        super().__init__(code, product, plan)  # after those, so that its reducers stay

    def _transform(self, prime: int) -> Ntt:
        """A reduction of pairs' products loses -2^32, where that of words loses 2^32."""
        words = Transform(replace(self.shape, length=self.shape.length // 2), prime)
        return Ntt(self.code, words, -1, PairedArithmetic(self.code, prime), PairedFactors)

    @cached_property
    def _coefficients(self) -> Pointer:
        return self.code.scratch("coefficients", S32, self.shape.length)

    def _forward(self, index: int, work: Pointer, operand: Pointer, is_b: bool = False) -> None:
        code, ntt, n, q = self.code, self._ntts[index], self.product.ring.n, self.primes[index]

        def one_by_one(index: int) -> Value:
            lanes = (code.load(operand, 2 * index + k) for k in range(2))
            return code.compute(pairs.pair_up, *lanes)

        def read(indices: Sequence[int]) -> list[Value]:
            if operand.buffer.kind is S8:
                return [*map(one_by_one, indices)]
            return [code.load(operand, 2 * index, S32) for index in indices]

        source = Source(read, {operand: 2}, n // 2)
        if n % 2:  # the last pair is half empty, and the next operand is not aligned
            for k in code.each(range(n // 2), {work: 1, operand: 2}, unroll=4):
                code.store(work, k, one_by_one(k))
            last = code.compute(pairs.pair_up, code.load(operand, n - 1), code.constant(0))
            code.store(work, n // 2, last)
            source = array_source(code, work, n // 2 + 1)
        if bias := self._bias(q):
            ntt = Ntt(code, ntt.plan, arithmetic=PairedArithmetic(code, q, biased=True))
            ntt.forward(work, biased(code, source, bias))
            return
        # A row's sum must fit in a word. If need be b is reduced for that, and failing that a too.
        room = INT32.high // self.shape.degree
        most_of_a = min(self._grown(q), INT16.high, room // (q // 2))
        limit = room // most_of_a if is_b else most_of_a

        def store(index: int, pair: Value) -> None:
            code.store(work, index, code.compute(pairs.pair_at_most, pair, limit))

        ntt.forward(work, source, Sink(store, {work: 1}))

    def _grown(self, q: int) -> int:
        """The most that a forward transform without reductions gives."""
        inputs = self.product.first_operand.magnitude * (2 if self.shape.middle_sign else 1)
        return inputs + sum(q // 2 * (1 if radix == 2 else 4) for radix in self.shape.radices)

    def _bias(self, q: int) -> int:
        """One that keeps the lower lanes positive, if no sum of products then needs a reduction."""
        shape, most = self.shape, self._grown(q)
        bias = round_up(most, q)
        products = shape.degree // 2 * ((bias + most) ** 2 + most**2)
        fits = bias + most <= INT16.high and products <= INT32.high
        return bias if fits and 3 not in shape.radices and not shape.is_cyclic else 0

    def _finish(self, index: int, work: Pointer, out: Pointer) -> None:
        ntt = self._ntts[index]
        code, is_padded = self.code, self.shape.length > self.product.ring.n

        def store(at: int, pair: Value) -> None:
            if self.shape.is_cyclic:
                pair = ntt.arithmetic.scale_exactly(pair, Twiddle([ntt.missing_scale]))
            if self.product.accumulates:
                total = ntt.arithmetic.add(pair, code.load(out, 2 * at, S32))
                pair = ntt.arithmetic.scale_exactly(total, Twiddle([1]))
            code.mark("result", pair)
            result = code.compute(pairs.already_centred_pair, pair, self.product.modulus)
            code.store(out, 2 * at, result, S32)

        if self.primes == (self.product.modulus,) and not is_padded:
            ntt.inverse(work, Sink(store, {out: 2}, centred=True))
            return
        sink = self._sink(self._unpaired[index], index, out)
        if is_padded:
            coefficients = self._coefficients.fork()
            ntt.inverse(work, self._lane_by_lane(array_sink(code, coefficients)))
            self._fold(coefficients, sink)
        else:
            ntt.inverse(work, self._lane_by_lane(sink))

    def _lane_by_lane(self, sink: Sink) -> Sink:
        def write(at: int, pair: Value) -> None:
            ones = simd.in_both_lanes(self.code, 1, "to take one lane out of a pair")
            for k, kind in enumerate((pairs.LOW_BY_LOW, pairs.HIGH_BY_HIGH)):
                sink.write(2 * at + k, add_products(self.code, kind, pair, ones))

        return Sink(write, scaled(sink.strides, 2), sink.centred)
