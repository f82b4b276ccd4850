"""Lowers a transform to loops on 32-bit words.

A product is forward(a) and expand(forward(b)), then multiply, then inverse. Both directions use
Cooley-Tukey butterflies, whose bounds add up from layer to layer instead of doubling.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import prod

from anyring.generator import operations as op
from anyring.generator.arithmetic import Factor, Montgomery
from anyring.generator.bounds import INT16
from anyring.generator.ir import Builder, Loop, Pointer, Value
from anyring.generator.transform import Transform

Column = list[Value | None]  # None is a known zero
_UNROLLED_VALUES = 16  # in one pass of an inner loop
_FULLY_UNROLLED_VALUES = 32


@dataclass(frozen=True)
class Source:
    """Where the first pass gets its coefficients.

    `read` loads those at the given indices. Each pointer moves by its stride for each index.
    """

    read: Callable[[Sequence[int]], Sequence[Value]]
    strides: Mapping[Pointer, int]
    length: int  # later coefficients are zero, and are not asked for
    short: bool = False  # every coefficient fits in 16 bits
    layers_done: int = 0  # by `read` itself


@dataclass(frozen=True)
class Sink:
    """Where the last pass puts each coefficient, as an unreduced residue."""

    write: Callable[[int, Value], None]
    strides: Mapping[Pointer, int]


def array_source(code: Builder, array: Pointer, length: int, start: int = 0) -> Source:
    def read(indices: Sequence[int]) -> list[Value]:
        return [code.load(array, start + index) for index in indices]

    return Source(read, {array: 1}, length, array.buffer.kind.range <= INT16)


def array_sink(code: Builder, array: Pointer, start: int = 0) -> Sink:
    return Sink(lambda index, value: code.store(array, start + index, value), {array: 1})


class Ntt:
    """Writes the steps of a product into a kernel. Transformed arrays hold int32_t."""

    def __init__(self, code: Builder, plan: Transform, gain: int = 1) -> None:
        """Products come out multiplied by `gain`, at no cost."""
        self.code, self.plan, self.shape = code, plan, plan.shape
        self.arithmetic = Montgomery(code, plan.modulus)
        # This also makes up for the reduction of each product, and the inverse's own gain.
        self._scale = gain * op.WORD * pow(self.shape.leaves, -1, plan.modulus)

    # Transforms

    def forward(self, work: Pointer, source: Source | None = None) -> None:
        """Transform the source into `work`, or `work` itself."""
        in_place = array_source(self.code, work, self.shape.length)
        sink, first = array_sink(self.code, work), 0
        for radices in self.shape.passes:
            self._forward_pass(first, radices, source if source and not first else in_place, sink)
            first += len(radices)

    def inverse(self, work: Pointer, sink: Sink | None = None) -> None:
        """Transform a sum of products back, to the sink or in place. `work` is overwritten."""
        in_place, end = array_sink(self.code, work), len(self.shape.radices)
        source = array_source(self.code, work, self.shape.length)
        for radices in reversed(self.shape.passes):
            is_last = end == len(radices)
            self._inverse_pass(end, radices, source, sink if sink and is_last else in_place)
            end -= len(radices)

    def _forward_pass(self, first: int, radices: Sequence[int], source: Source, sink: Sink) -> None:
        width, factors = prod(radices), prod(self.shape.radices[:first])
        span = self.shape.length // factors
        spacing, strides = span // width, {**source.strides, **sink.strides}
        label = f"layers {first + 1} to {first + len(radices)}"
        edge = source.length % spacing  # columns from here on have one more zero

        with self.code.loop(factors, _times(strides, span), label) as loop:
            for columns in (range(edge), range(edge, spacing)):
                for column in self._each(columns, strides, width, label):
                    indices = range(column, span, spacing)
                    values: Column = [*source.read([i for i in indices if i < source.length])]
                    values += [None] * (width - len(values))
                    self._forward_layers(values, first, radices, loop, source)
                    self._write(sink, indices, values)

    def _forward_layers(
        self, values: Column, first: int, radices: Sequence[int], loop: Loop, source: Source
    ) -> None:
        short = [v for v in values if v and source.short]
        for depth, radix in list(enumerate(radices))[source.layers_done :]:
            blocks = prod(radices[:depth])
            size = len(values) // blocks
            children = self.plan.exponents[first + depth + 1]
            for block in range(blocks):
                roots = children[block * radix :: blocks * radix]
                for start in range(block * size, block * size + size // radix):
                    legs = slice(start, (block + 1) * size, size // radix)
                    values[legs] = self._butterfly(values[legs], roots, 1, loop, short)
            self.code.mark(f"layer {first + depth + 1}", *filter(None, values))

    def _inverse_pass(self, end: int, radices: Sequence[int], source: Source, sink: Sink) -> None:
        shape = self.shape
        width, merged = prod(radices), prod(shape.radices[end:])  # leaves already merged
        spacing, strides = merged * shape.degree, {**source.strides, **sink.strides}
        span = spacing * width
        label = f"inverse layers {end} to {end - len(radices) + 1}"
        unroll = max(1, _UNROLLED_VALUES // (width * shape.degree))

        with self.code.loop(merged, _times(strides, shape.degree), label) as loop:
            blocks = range(0, shape.length, span)
            for block in self.code.each(blocks, _times(strides, span), unroll, label):
                for column in self._each(range(block, block + shape.degree), strides, width, label):
                    indices = range(column, block + span, spacing)
                    values: Column = [*source.read(indices)]
                    self._inverse_layers(values, end, radices, loop)
                    if end == len(radices) and shape.negacyclic:
                        self._untwist(values, loop)
                    self._write(sink, indices, values)

    def _inverse_layers(self, values: Column, end: int, radices: Sequence[int], loop: Loop) -> None:
        merged, gap = loop.count, 1
        for depth, radix in enumerate(reversed(radices)):
            step = self.shape.root_order // (merged * gap * radix)
            for row in range(gap):
                roots = [-step * (row * merged + j) for j in range(merged)]
                for start in range(row, len(values), gap * radix):
                    legs = slice(start, start + gap * radix, gap)
                    values[legs] = self._butterfly(values[legs], roots, -1, loop)
            self.code.mark(f"inverse layer {end - depth}", *filter(None, values))
            gap *= radix

    def _untwist(self, values: Column, loop: Loop) -> None:
        """The inverse layers are those of the cyclic ring. This undoes x -> root x, and scales."""
        for row, value in enumerate(values):
            assert value is not None
            powers = (self.plan.power(-(row * loop.count + j)) for j in range(loop.count))
            factor = Factor([power * self._scale for power in powers], loop)
            values[row] = self.arithmetic.scale(value, factor)
        self.code.mark("scaling", *filter(None, values))

    def _butterfly(
        self, legs: Column, roots: list[int], turn: int, loop: Loop, short: Sequence[Value] = ()
    ) -> Column:
        """Evaluate the polynomial `legs` at ζ ω^k, where ζ = power(root) and ω^len(legs) = 1."""
        code, radix = self.code, len(legs)
        omega = turn * self.shape.root_order // radix

        def factor(leg: int, k: int) -> Factor:
            return Factor([self.plan.power(leg * (root + k * omega)) for root in roots], loop)

        a, terms = legs[0], [(leg, v) for leg, v in enumerate(legs) if leg and v is not None]
        if not terms:
            return [a] * radix
        assert a is not None  # zeros only ever follow the data
        if radix == 3:
            u, v = (self._combine([(b, factor(leg, k)) for leg, b in terms]) for k in (0, 1))
            third = code.compute(op.subtract, code.compute(op.subtract, a, u), v)
            return [code.compute(op.add, a, u), code.compute(op.add, a, v), third]
        b, zeta = terms[0][1], factor(1, 0)
        if zeta.fixed == 1:
            return [*code.compute_all(op.sum_and_difference, a, b)]
        if b in short and zeta.fixed is not None and abs(zeta.fixed) < 1 << 14:
            return [*code.compute_all(op.short_butterfly, a, b, code.constant(zeta.fixed))]
        return [*self.arithmetic.butterfly(a, b, zeta)]

    def _combine(self, terms: Sequence[tuple[Value, Factor]]) -> Value:
        if all(factor.fixed == 1 for _, factor in terms):
            values = [value for value, _ in terms]
            return values[0] if len(values) == 1 else self.code.compute(op.add, *values)
        return self.arithmetic.combine(terms)

    def _each(
        self, columns: range, strides: Mapping[Pointer, int], width: int, label: str
    ) -> Iterator[int]:
        if len(columns) * width <= _FULLY_UNROLLED_VALUES:
            return iter(columns)
        return self.code.each(columns, strides, max(1, _UNROLLED_VALUES // width), label)

    @staticmethod
    def _write(sink: Sink, indices: Sequence[int], values: Column) -> None:
        for index, value in zip(indices, values, strict=True):
            assert value is not None
            sink.write(index, value)

    # Products of the factors

    def expand(self, out: Pointer, transformed: Pointer) -> None:
        """Write the diagonals of each factor's multiplication matrix: ζb₁ … ζb_last, b₀ … b_last.

        A cyclic transform has no last twist to fold the scale into, so it is applied here.
        """
        code, shape = self.code, self.shape
        scale = 1 if shape.negacyclic else self._scale
        twisted = self.shape.expanded_degree - shape.degree
        zetas = [self.plan.power(e) * scale for e in self.plan.exponents[-1]]
        strides = {out: self.shape.expanded_degree, transformed: shape.degree}
        with code.loop(shape.leaves, strides, "one factor") as loop:
            for k in range(shape.degree):
                value = plain = code.load(transformed, k)
                if k and twisted:
                    code.store(out, k - 1, self.arithmetic.scale(value, Factor(zetas, loop)))
                if scale != 1:
                    plain = self.arithmetic.scale(value, Factor([scale]))
                code.store(out, twisted + k, plain)

    def multiply(
        self, out: Pointer, a: Pointer, b: Pointer, terms: int = 1, addend: Pointer | None = None
    ) -> None:
        """out = addend + the inner product of `terms` transformed a and expanded b.

        Each factor is read whole before it is written, so `out` may be `a` or `addend`.
        """
        code, degree = self.code, self.shape.degree
        strides = {pointer: degree for pointer in (out, a, addend) if pointer}
        tile = min(degree, 4 if degree % 3 else 3)
        with code.loop(self.shape.leaves, strides | {b: self.shape.expanded_degree}, "one factor"):
            sums: list[Value] = []
            for first in range(0, degree, tile):
                totals: dict[int, Value] = {}
                for term in range(terms):
                    self._multiply_tile(totals, range(first, min(first + tile, degree)), a, b, term)
                sums += [self.arithmetic.reduce_sum(totals[row]) for row in sorted(totals)]
            if addend:
                sums = [code.compute(op.add, x, code.load(addend, k)) for k, x in enumerate(sums)]
            code.mark("products", *sums)
            for k, value in enumerate(sums):
                code.store(out, k, value)

    def _multiply_tile(
        self, totals: dict[int, Value], rows: range, a: Pointer, b: Pointer, term: int
    ) -> None:
        """Add to some rows of the matrix-vector product, one diagonal after another."""
        degree, load = self.shape.degree, cache(self.code.load)
        cells = sorted((row - k, -k) for row in rows for k in range(degree))
        for diagonal, negated in cells:
            row = diagonal - negated
            place = diagonal % degree if self.shape.good else diagonal + degree - 1
            x = load(a, term * self.shape.length - negated)
            y = load(b, term * self.shape.expanded_length + place)
            totals[row] = self.arithmetic.accumulate(totals.get(row), x, y)


def _times(strides: Mapping[Pointer, int], factor: int) -> dict[Pointer, int]:
    return {pointer: stride * factor for pointer, stride in strides.items()}
