"""Lowers a transform to loops on 32-bit words.

A product is two forward transforms, the products of factors.py, and an inverse. Both directions
use Cooley-Tukey butterflies, whose bounds add up from layer to layer instead of doubling.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import prod

from anyring.generator.core import scalar as op
from anyring.generator.core.bounds import INT16, Interval
from anyring.generator.core.check import Proof, check
from anyring.generator.core.integers import WORD
from anyring.generator.core.ir import S32, Builder, Loop, Pointer, Twiddles, Value, runs, scaled
from anyring.generator.lower.arithmetic import Arithmetic, Twiddle
from anyring.generator.lower.factors import Factors
from anyring.generator.plan.transform import Transform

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
    centred: bool = False  # asks a transform that is not cyclic for centred residues instead


def array_source(code: Builder, array: Pointer, length: int) -> Source:
    def read(indices: Sequence[int]) -> list[Value]:
        return [code.load(array, index) for index in indices]

    return Source(read, {array: 1}, length, array.buffer.kind.range <= INT16)


def array_sink(code: Builder, array: Pointer) -> Sink:
    return Sink(lambda index, value: code.store(array, index, value), {array: 1})


def expansion(plan: Transform, transformed: Interval) -> Proof:
    code = Builder("ntt_expand", "Prepares a transformed operand for any number of products.")
    expanded = code.argument("expanded", S32, plan.shape.expanded_length)
    poly = code.argument("poly", S32, plan.shape.length, transformed)
    Ntt(code, plan).factors.expand(expanded, poly)
    return check(code.kernel)


class Ntt:
    """Writes the steps of a product into a kernel. Transformed arrays hold int32_t."""

    def __init__(
        self,
        code: Builder,
        plan: Transform,
        gain: int = 1,
        arithmetic: Arithmetic | None = None,
        factors: type[Factors] = Factors,
    ) -> None:
        """Products come out multiplied by `gain`, at no cost."""
        self.code, self.plan, self.shape = code, plan, plan.shape
        self.arithmetic = arithmetic or Arithmetic(code, plan.modulus)
        code.kernel.powers[plan.modulus] = plan.powers
        self.factors = factors(self.arithmetic, plan)
        # This also makes up for the reduction of each product, and the inverse's own gain.
        self._scale = gain * WORD * pow(self.shape.leaves, -1, plan.modulus)

    @property
    def missing_scale(self) -> int:
        """What the inverse's results still lack. A cyclic one has no twist to hold it."""
        return self._scale if self.shape.is_cyclic else 1

    def forward(
        self, work: Pointer, source: Source | None = None, sink: Sink | None = None
    ) -> None:
        """Transform the source, or `work` itself, to the sink or into `work`."""
        in_place, first = array_source(self.code, work, self.shape.length), 0
        for radices in self.shape.passes:
            is_last = first + len(radices) == len(self.shape.radices)
            to = sink if sink and is_last else array_sink(self.code, work)
            self._forward_pass(first, radices, source if source and not first else in_place, to)
            first += len(radices)

    def inverse(self, work: Pointer, sink: Sink | None = None) -> None:
        """Transform a sum of products back, to the sink or in place. `work` is overwritten."""
        in_place, end = array_sink(self.code, work), len(self.shape.radices)
        source = array_source(self.code, work, self.shape.length)
        for radices in reversed(self.shape.inverse_passes):
            is_last = end == len(radices)
            self._inverse_pass(end, radices, source, sink if sink and is_last else in_place)
            end -= len(radices)

    def _read(self, source: Source, indices: Sequence[int]) -> Column:
        return [*map(self.arithmetic.residue, source.read(indices))]

    def _forward_pass(self, first: int, radices: Sequence[int], source: Source, sink: Sink) -> None:
        width, blocks = prod(radices), prod(self.shape.radices[:first])
        span = self.shape.length // blocks
        spacing, strides = span // width, {**source.strides, **sink.strides}
        label = f"layers {first + 1} to {first + len(radices)}"
        edge = source.length % spacing  # columns from here on have one more zero
        has_short_values = source.short and not self.arithmetic.is_small

        with self.code.loop(blocks, scaled(strides, span), label) as loop:
            for columns in runs(spacing, edge):
                for column in self._each(columns, strides, width, label):
                    indices = range(column, span, spacing)
                    values = self._read(source, [i for i in indices if i < source.length])
                    values += [None] * (width - len(values))
                    short = [*filter(None, values)] if has_short_values else []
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
                legs = values[row::size]
                values[row::size] = self._butterfly(legs, roots, 1, loop, short)
                if layer == 0 and self.shape.middle_sign:
                    values[row + size] = self._trinomial_half(values[row + size], legs[1])
            self.code.mark(f"layer {layer + 1}", *filter(None, values))
        for k in range(radix):
            part = values[k * size : (k + 1) * size]
            yield from self._split(
                part, layer + 1, layers - 1, block * radix + k, loop, source, short
            )

    def _trinomial_half(self, minus: Value | None, b: Value | None) -> Value:
        """From a - ζb to a + b / ζ, where 1 / ζ is ±1 - ζ."""
        assert minus and b  # a trinomial is never padded
        if self.shape.middle_sign > 0:
            return self.arithmetic.add(minus, b)
        return self.arithmetic.subtract(minus, b)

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
                    values = self._read(source, indices)
                    joins = end == len(radices) and shape.middle_sign != 0
                    self._inverse_layers(values, end, radices[1:] if joins else radices, loop)
                    if joins:
                        self._join_halves(values, loop, sink.centred)
                    elif end == len(radices) and shape.negacyclic:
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
        scale = self.arithmetic.scale_exactly if centred else self.arithmetic.scale
        columns = [self.plan.power(-j) * self._scale for j in range(loop.count)]
        for row, value in enumerate(values):
            assert value is not None
            of_row = self.plan.power(-row * loop.count)
            if row and self.arithmetic.spares_tables:  # then all rows share the first one's table
                value, of_row = scale(value, Twiddle([of_row])), 1
            values[row] = scale(value, Twiddle([of_row * each for each in columns], loop))
        self.code.mark("scaling", *filter(None, values))

    def _join_halves(self, values: Column, loop: Loop, centred: bool) -> None:
        """Undoes a trinomial's first layer, and with it each half's twist.

        The halves are u = a + ζb and v = a + b / ζ. So b = (u - v) / d and a = (ζv - u / ζ) / d,
        where d = ζ - 1 / ζ.
        """
        power, half, zeta = self.plan.power, len(values) // 2, self.plan.exponents[1][0]
        # Each half has had one layer less than the scale allows for.
        scale = 2 * self._scale * pow(power(zeta) - power(-zeta), -1, self.plan.modulus)
        twist = self.plan.exponents[1][1] // zeta  # of the second half; the first one's is 1
        for row in range(half):
            u, v = filter(None, values[row::half])
            places = range(row * loop.count, (row + 1) * loop.count)
            for place, of_u, of_v in ((row, -power(-zeta), power(zeta)), (row + half, 1, -1)):
                first = Twiddle([scale * of_u * power(-k) for k in places], loop)
                second = Twiddle([scale * of_v * power(-twist * k) for k in places], loop)
                value = self.arithmetic.combine([(u, first), (v, second)])
                if centred and not self.arithmetic.combines_exactly:
                    value = self.arithmetic.scale_exactly(value, Twiddle([1]))
                values[place] = value
        self.code.mark("scaling", *filter(None, values))

    def _butterfly(
        self, legs: Column, roots: list[int], turn: int, loop: Loop, short: Sequence[Value] = ()
    ) -> Column:
        """Evaluate the polynomial `legs` at ζ ω^k, where ζ = power(root) and ω^len(legs) = 1."""
        code, radix = self.code, len(legs)
        omega = turn * self.shape.root_order // radix

        def twiddle(leg: int, k: int) -> Twiddle:
            return Twiddle([self.plan.power(leg * (root + k * omega)) for root in roots], loop)

        a, terms = legs[0], [(leg, v) for leg, v in enumerate(legs) if leg and v is not None]
        if not terms:
            return [a] * radix
        assert a is not None  # zeros only ever follow the data
        if radix == 3:
            u, v = (self._combine([(b, twiddle(leg, k)) for leg, b in terms]) for k in (0, 1))
            third = self.arithmetic.subtract(self.arithmetic.subtract(a, u), v)
            return [self.arithmetic.add(a, u), self.arithmetic.add(a, v), third]
        b, zeta = terms[0][1], twiddle(1, 0)
        if zeta.fixed == 1:
            return [*self.arithmetic.sum_and_difference(a, b)]
        if b in short and zeta.fixed is not None and abs(zeta.fixed) < 1 << 14:
            factor = code.constant(zeta.fixed, Twiddles("z", self.plan.modulus, zeta.residues))
            return [*code.compute_all(op.short_butterfly, a, b, factor)]
        return [*self.arithmetic.butterfly(a, b, zeta)]

    def _combine(self, terms: Sequence[tuple[Value, Twiddle]]) -> Value:
        if all(twiddle.fixed == 1 for _, twiddle in terms):
            values = [value for value, _ in terms]
            return values[0] if len(values) == 1 else self.arithmetic.add(*values)
        return self.arithmetic.combine(terms)

    def _each(
        self, columns: range, strides: Mapping[Pointer, int], width: int, label: str
    ) -> Iterator[int]:
        whole = 0 < len(columns) * width <= 2 * self.shape.unroll
        unroll = len(columns) if whole else max(1, self.shape.unroll // width)
        return self.code.each(columns, strides, unroll, label)
