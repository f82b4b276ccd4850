"""Lowers a transform to loops on 32-bit words.

A product is forward(a) and expand(forward(b)), then multiply, then inverse. Both directions use
Cooley-Tukey butterflies, whose bounds add up from layer to layer instead of doubling.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from math import gcd, prod

from anyring.generator.core.bounds import INT16
from anyring.generator.core.ir import S32, Builder, Loop, Pointer, Value, runs, scaled
from anyring.generator.lower.arithmetic import Arithmetic, Factor
from anyring.generator.plan.transform import Transform
from anyring.generator.targets import scalar as op

Column = list[Value | None]  # None is a known zero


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
    centred: bool = False  # asks a negacyclic transform for centred residues instead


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
        self.arithmetic = Arithmetic(code, plan.modulus)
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
        for radices in reversed(self.shape.inverse_passes):
            is_last = end == len(radices)
            self._inverse_pass(end, radices, source, sink if sink and is_last else in_place)
            end -= len(radices)

    def _forward_pass(self, first: int, radices: Sequence[int], source: Source, sink: Sink) -> None:
        width, factors = prod(radices), prod(self.shape.radices[:first])
        span = self.shape.length // factors
        spacing, strides = span // width, {**source.strides, **sink.strides}
        label = f"layers {first + 1} to {first + len(radices)}"
        edge = source.length % spacing  # columns from here on have one more zero

        with self.code.loop(factors, scaled(strides, span), label) as loop:
            for columns in runs(spacing, edge):
                for column in self._each(columns, strides, width, label):
                    indices = range(column, span, spacing)
                    values: Column = [*source.read([i for i in indices if i < source.length])]
                    values += [None] * (width - len(values))
                    short = [
                        v for v in values if v and source.short and not self.arithmetic.is_small
                    ]
                    results = self._split(values, first, len(radices), 0, loop, source, short)
                    for index, value in zip(indices, results, strict=True):
                        sink.write(index, value)

    def _split(
        self,
        values: Column,
        layer: int,
        layers: int,
        block: int,
        loop: Loop,
        source: Source,
        short: Sequence[Value],
    ) -> Iterator[Value]:
        """Take one block through the pass's layers, depth first, which frees registers early."""
        if not layers:
            yield values[0] or self.code.constant(0)
            return
        radix, children = self.shape.radices[layer], self.plan.exponents[layer + 1]
        size = len(values) // radix
        if layer >= source.layers_done:
            roots = children[block * radix :: len(children) // loop.count]
            for row in range(size):
                values[row::size] = self._butterfly(values[row::size], roots, 1, loop, short)
            self.code.mark(f"layer {layer + 1}", *filter(None, values))
        for k in range(radix):
            part = values[k * size : (k + 1) * size]
            yield from self._split(
                part, layer + 1, layers - 1, block * radix + k, loop, source, short
            )

    def _inverse_pass(self, end: int, radices: Sequence[int], source: Source, sink: Sink) -> None:
        shape = self.shape
        width, merged = prod(radices), prod(shape.radices[end:])  # leaves already merged
        spacing, strides = merged * shape.degree, {**source.strides, **sink.strides}
        span = spacing * width
        label = f"inverse layers {end} to {end - len(radices) + 1}"
        unroll = max(1, self.shape.unroll // (width * shape.degree))

        with self.code.loop(merged, scaled(strides, shape.degree), label) as loop:
            blocks = range(0, shape.length, span)
            for block in self.code.each(blocks, scaled(strides, span), unroll, label):
                for column in self._each(range(block, block + shape.degree), strides, width, label):
                    indices = range(column, block + span, spacing)
                    values: Column = [*source.read(indices)]
                    self._inverse_layers(values, end, radices, loop)
                    if end == len(radices) and shape.negacyclic:
                        self._untwist(values, loop, sink.centred)
                    for index, value in zip(indices, filter(None, values), strict=True):
                        sink.write(index, value)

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

    def _untwist(self, values: Column, loop: Loop, centred: bool) -> None:
        """The inverse layers are those of the cyclic ring. This undoes x -> root x, and scales."""
        for row, value in enumerate(values):
            assert value is not None
            powers = (self.plan.power(-(row * loop.count + j)) for j in range(loop.count))
            factor = Factor([power * self._scale for power in powers], loop)
            scale = self.arithmetic.scale_exactly if centred else self.arithmetic.scale
            values[row] = scale(value, factor)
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
        whole = 0 < len(columns) * width <= 2 * self.shape.unroll
        unroll = len(columns) if whole else max(1, self.shape.unroll // width)
        return self.code.each_vector(columns, strides, unroll, label)

    # Products of the factors

    @property
    def missing_scale(self) -> int:
        """What the inverse's results still lack. Only a negacyclic one has a twist to hold it."""
        return 1 if self.shape.negacyclic else self._scale

    def expand(self, out: Pointer, transformed: Pointer) -> None:
        """Write the diagonals of each factor's matrix: ζb₁ … ζb_last, b₀ … b_last."""
        code, shape = self.code, self.shape
        twisted = shape.expanded_degree - shape.degree
        strides = {out: shape.expanded_degree, transformed: shape.degree}
        for leaf, zeta in self._each_factor(strides):
            for k in range(shape.degree):
                value, start = code.load(transformed, leaf * shape.degree + k), leaf * strides[out]
                if k and twisted:
                    code.store(out, start + k - 1, self.arithmetic.scale(value, zeta))
                code.store(out, start + twisted + k, value)

    def multiply(
        self, out: Pointer, a: Pointer, b: Pointer, terms: int = 1, addend: Pointer | None = None
    ) -> None:
        """out = addend + the inner product of `terms` transformed a and expanded b.

        Each factor is read whole before it is written, so `out` may be `a` or `addend`.
        """
        shape, degree = self.shape, self.shape.degree
        strides = {pointer: degree for pointer in (out, a, addend) if pointer}
        for leaf, _ in self._each_factor(strides | {b: shape.expanded_degree}):
            starts = [
                (
                    term * shape.length + leaf * degree,
                    term * shape.expanded_length + (leaf + 1) * shape.expanded_degree - degree,
                )
                for term in range(terms)
            ]
            sums = list(self._rows(a, b, starts, addend, leaf * degree))
            for k, value in enumerate(sums):
                self.code.store(out, leaf * degree + k, value)

    def multiply_once(
        self, a: Pointer, b: Pointer, addend: Pointer | None = None, keep_b: bool = False
    ) -> Pointer:
        """Multiply two transformed operands, expanding `b` as it goes, and overwrite them.

        Each that is overwritten needs `degree` words before it. Returns where the product lies:
        in `addend`, or else one factor before `a`.
        """
        code, degree = self.code, self.shape.degree
        out, shift = (addend, 0) if addend else (a, -degree)
        copy = (
            code.scratch("diagonals", S32, 2 * degree, first=True).fork(degree) if keep_b else None
        )
        for leaf, zeta in self._each_factor(dict.fromkeys((out, a, b), degree)):
            start = leaf * degree
            diagonals, middle = (copy, 0) if copy else (b, start)
            # A vector twists b₀ too, which nothing reads.
            with code.lanes(code.width):
                for k in range(0, degree, code.width):
                    twisted = (k or code.width > 1) and not self.shape.good
                    value = code.load(b, start + k) if twisted or copy else None
                    if value and twisted:
                        code.store(
                            diagonals, middle + k - degree, self.arithmetic.scale(value, zeta)
                        )
                    if value and copy:
                        code.store(copy, k, value)
                rows = self._rows(a, diagonals, [(start, middle)], addend, start)
                for k, row in zip(range(0, degree, code.width), rows, strict=True):
                    code.store(out, start + shift + k, row)
        return out.fork(shift)

    def _each_factor(self, strides: Mapping[Pointer, int]) -> Iterator[tuple[int, Factor]]:
        """Each factor x^degree - ζ, with small ones unrolled."""
        leaves, zetas = self.shape.leaves, [self.plan.power(e) for e in self.plan.exponents[-1]]
        unroll = gcd(leaves, {1: 8, 2: 4, 3: 2}.get(self.shape.degree, 1))
        with self.code.loop(leaves // unroll, scaled(strides, unroll), "the factors") as loop:
            for leaf in range(unroll):
                yield leaf, Factor(zetas[leaf::unroll], loop)

    def _rows(
        self,
        a: Pointer,
        b: Pointer,
        starts: Sequence[tuple[int, int]],
        addend: Pointer | None,
        addend_start: int,
    ) -> Iterator[Value]:
        """One factor's product. `starts` holds the indices of a₀ and b₀ for each term."""
        code, degree = self.code, self.shape.degree
        all_rows = range(0, degree, code.width)
        count = len(all_rows)
        tiles = -(-count // (4 if count % 3 else 3))
        for tile in range(tiles):
            rows = all_rows[tile * count // tiles : (tile + 1) * count // tiles]
            totals: dict[int, Value] = {}
            for a_start, b_start in starts:
                self._add_tile(totals, rows, a, a_start, b, b_start)
            for row in rows:
                value = self.arithmetic.reduce_sum(totals[row])
                if addend:
                    value = code.compute(op.add, value, code.load(addend, addend_start + row))
                code.mark("products", value)
                yield value

    def _add_tile(
        self, totals: dict[int, Value], rows: range, a: Pointer, a0: int, b: Pointer, b0: int
    ) -> None:
        """Add to some rows of the matrix-vector product, one diagonal after another."""
        degree, load = self.shape.degree, cache(self.code.load)
        for diagonal, row in sorted((row - k, -row) for row in rows for k in range(degree)):
            with self.code.lanes(1):
                x = load(a, a0 - row - diagonal)
            y = load(b, b0 + (diagonal % degree if self.shape.good else diagonal))
            totals[-row] = self.arithmetic.accumulate(totals.get(-row), x, y)
