"""Lowers a negacyclic transform to vectors, modulo each of two 16-bit primes.

The last pass takes eight vectors. It runs three layers between them, then exchanges lanes so that
further layers are between vectors too, and leaves each factor's coefficients in adjacent lanes.
A transformed array holds the residues modulo the first prime, then those modulo the second.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from anyring.generator.core.bounds import centre, require
from anyring.generator.core.ir import Builder, Kind, Loop, Pointer, Reducer, Value
from anyring.generator.plan.transform import Shape, Transform
from anyring.generator.targets.avx2 import operations as op
from anyring.generator.targets.avx2.constants import Constants, splat_word
from anyring.generator.targets.avx2.operations import HALFWORD, LANES, VECTOR

BLOCK = 8 * LANES  # coefficients in one step of the last pass
Sink = Callable[[int, Value], None]


def shape(length: int, degree: int) -> Shape:
    first, last = ((size.bit_length() - 1) for size in (length // BLOCK, BLOCK // degree))
    require(first <= 3 and degree in (2, 4, 8), "no such shape for AVX2")
    return Shape(length, negacyclic=True, passes=((2,) * first, (2,) * last))


# What brings lanes this far apart into two vectors, and what takes them back.
_EXCHANGES = {
    8: (op.exchange_halves, op.exchange_halves),
    4: (op.exchange_quarters, op.exchange_quarters),
    2: (op.separate_pairs, op.interleave_pairs),
}


def _exchanged(a: list[int], b: list[int], distance: int) -> tuple[list[int], list[int]]:
    """What the first of _EXCHANGES[distance] does to the lanes."""
    size = LANES if distance == 8 else LANES // 2
    both = [lane for at in range(0, LANES, size) for lane in a[at : at + size] + b[at : at + size]]
    x, y = ([p for i, p in enumerate(both) if i & distance == side] for side in (0, distance))
    return x, y


class _Layer(NamedTuple):
    number: int
    pairs: list[tuple[int, int]]  # of vectors
    lanes: list[list[int]]  # the position in the array of each lane, as the butterflies see it
    distance: int  # between the positions of a butterfly


class Ntt:
    """Writes the steps of a product modulo one prime. `start` is where its residues begin."""

    def __init__(self, code: Builder, constants: Constants, plan: Transform, start: int) -> None:
        self.code, self.constants, self.plan, self.start = code, constants, plan, start
        self.q, self.length, self.degree = plan.modulus, plan.shape.length, plan.shape.degree
        self._inverse = pow(self.q, -1, HALFWORD)
        reciprocal = ((1 << 15) + self.q // 2) // self.q
        code.reducer = Reducer(op.barrett_reduce, (splat_word(reciprocal), splat_word(self.q)))

    def times(self, a: Value, passes: Sequence[Sequence[int]], loop: Loop | None = None) -> Value:
        """a times a known residue for each lane, in each pass of the loop."""
        factors = [[centre(x * HALFWORD, self.q) for x in lanes] for lanes in passes]
        companions = [[x * self._inverse for x in lanes] for lanes in factors]
        loaded = [self.constants.load(each, loop) for each in (factors, companions)]
        return self.code.compute(op.montgomery_multiply, a, *loaded, self.constants.splat(self.q))

    def _layers(self, starts: range, numbers: range) -> Iterator[_Layer]:
        lanes = [list(range(start, start + LANES)) for start in starts]
        for number in numbers:
            distance = self.length >> number
            gap = max(1, distance // starts.step)
            pairs = [(i, i + gap) for i in range(len(starts)) if not i & gap]
            lanes = list(lanes)
            for i, j in pairs:
                if distance < LANES:
                    lanes[i], lanes[j] = _exchanged(lanes[i], lanes[j], distance)
                assert lanes[j] == [position + distance for position in lanes[i]]
            yield _Layer(number, pairs, lanes, distance)

    def _passes(self) -> list[tuple[int, int, range, list[_Layer]]]:
        """For each pass: its count and stride, where its vectors start, and its layers."""
        split, total = len(self.plan.shape.passes[0]), len(self.plan.shape.radices)
        across, within = range(0, self.length, BLOCK), range(0, BLOCK, LANES)
        return [
            (len(within), LANES, across, [*self._layers(across, range(1, split + 1))]),
            (len(across), BLOCK, within, [*self._layers(within, range(split + 1, total + 1))]),
        ]

    def _roots(self, level: int, lanes: list[int], shifts: range, sign: int = 1) -> list[list[int]]:
        """The constant of the factor that holds each lane after this many layers."""
        exponents, size = self.plan.exponents[level], self.length >> level
        return [[self.plan.power(sign * exponents[(p + s) // size]) for p in lanes] for s in shifts]

    def _mark(self, stage: str, values: Sequence[Value]) -> None:
        self.code.mark(f"{stage} modulo {self.q}", *values)

    def forward(self, work: Pointer, source: Pointer, kind: Kind = VECTOR) -> None:
        code = self.code
        for count, stride, starts, layers in self._passes():
            shifts = range(0, count * stride, stride)
            with code.loop(count, {work: stride, source: stride}, _title(layers, self.q)) as loop:
                if layers[0].number == 1:
                    values = [code.load(source, start, kind) for start in starts]
                else:
                    values = [code.load(work, self.start + start, VECTOR) for start in starts]
                for number, pairs, lanes, distance in layers:
                    for i, j in pairs:
                        a, b = values[i], values[j]
                        if distance < LANES:
                            a, b = code.compute_all(_EXCHANGES[distance][0], a, b)
                        b = self.times(b, self._roots(number, lanes[i], shifts), loop)
                        values[i], values[j] = code.compute_all(op.sum_and_difference, a, b)
                    self._mark(f"layer {number}", values)
                for start, value in zip(starts, values, strict=True):
                    code.store(work, self.start + start, value, VECTOR)

    def inverse(
        self, work: Pointer, sink: Sink | None = None, moving: Sequence[Pointer] = ()
    ) -> None:
        """In place, or to the sink, whose pointers move in step with `work`."""
        code = self.code
        for count, stride, starts, layers in reversed(self._passes()):
            shifts = range(0, count * stride, stride)
            strides = dict.fromkeys((work, *moving), stride)
            with code.loop(count, strides, "inverse " + _title(layers[::-1], self.q)) as loop:
                values = [code.load(work, self.start + start, VECTOR) for start in starts]
                for number, pairs, lanes, distance in reversed(layers):
                    for i, j in pairs:
                        a, b = code.compute_all(op.sum_and_difference, values[i], values[j])
                        b = self.times(b, self._roots(number, lanes[i], shifts, -1), loop)
                        if distance < LANES:
                            a, b = code.compute_all(_EXCHANGES[distance][1], a, b)
                        values[i], values[j] = a, b
                    self._mark(f"inverse layer {number}", values)
                for start, value in zip(starts, values, strict=True):
                    if sink and layers[0].number == 1:
                        sink(start, value)
                    else:
                        code.store(work, self.start + start, value, VECTOR)

    def expand(self, out: Pointer, transformed: Pointer) -> None:
        """For each vector, `degree` vectors: the columns of each factor's matrix, two by two.

        They also carry the scale that the narrowing and the inverse transform need.
        """
        code, degree = self.code, self.degree
        last = self._passes()[-1][-1][-1]
        scale = HALFWORD * pow(self.plan.shape.leaves, -1, self.q)
        blocks = range(0, self.length, BLOCK)
        roots = [self._roots(last.number, lanes, blocks) for lanes in last.lanes]
        twists = [[x * scale for x in each[k]] for k in range(len(blocks)) for each in roots]
        strides = {out: degree * LANES, transformed: LANES}
        with code.loop(self.length // LANES, strides, f"modulo {self.q}") as loop:
            value = code.load(transformed, self.start, VECTOR)
            plain, twisted = self.times(value, [[scale] * LANES]), self.times(value, twists, loop)
            for k in range(degree):
                # Output 2 u + k % 2 takes inputs k - k % 2 and the next, by these diagonals.
                diagonals = [2 * (u // 2) + 2 * (k % 2) - k - u % 2 for u in range(degree)]
                wrapped = sum(1 << i for i in range(8) if i % degree - degree in diagonals)
                value = code.compute(op.blend, plain, twisted, wrapped) if wrapped else plain
                sources = [i - i % degree + diagonals[i % degree] % degree for i in range(8)]
                if sources != list(range(8)):
                    pattern = self.constants.load([[0x0100 + 0x0202 * i for i in sources * 2]])
                    value = code.compute(op.permute_lanes, value, pattern)
                code.store(out, degree * self.start + k * LANES, value, VECTOR)

    def multiply(self, out: Pointer, a: Pointer, b: Pointer, terms: int = 1) -> None:
        """The inner product of transformed a and expanded b. `out` may be `a`."""
        code, degree, pairs = self.code, self.degree, self.degree // 2
        code.reducer = None  # it knows no 32-bit lanes
        strides = {out: LANES, a: LANES, b: degree * LANES}
        with code.loop(self.length // LANES, strides, f"modulo {self.q}"):
            totals: dict[int, Value] = {}
            for first in range(self.start, 2 * self.length * terms, 2 * self.length):
                whole = code.load(a, first, VECTOR)
                for pair in range(pairs):
                    control = sum(u - u % pairs + pair << 2 * u for u in range(4))
                    x = code.compute(op.permute_pairs, whole, control) if pairs > 1 else whole
                    for k in (0, 1):
                        y = code.load(b, degree * first + (2 * pair + k) * LANES, VECTOR)
                        if k in totals:
                            totals[k] = code.compute(op.add_pair_products, totals[k], x, y)
                        else:
                            totals[k] = code.compute(op.pair_products, x, y)
            constants = map(self.constants.splat, (self._inverse, self.q))
            product = code.compute(op.montgomery_narrow, totals[0], totals[1], *constants)
            self._mark("products", [product])
            code.store(out, self.start, product, VECTOR)


def _title(layers: Sequence[_Layer], modulus: int) -> str:
    return f"layers {layers[0].number} to {layers[-1].number} modulo {modulus}"


def centred(code: Builder, constants: Constants, a: Value, modulus: int) -> Value:
    """The residue of least magnitude, or nearly: the rule gives the exact bound."""
    bits = modulus.bit_length() - 2
    reciprocal = ((1 << 16 + bits) + modulus // 2) // modulus
    words = map(constants.splat, (reciprocal, 1 << 15 - bits, modulus))
    return code.compute(op.barrett_centre, a, *words)


class TwoPrimes:
    """Both transforms in one kernel, and the Chinese remainder theorem between them."""

    def __init__(self, code: Builder, plans: Sequence[Transform]) -> None:
        self.code, self.constants, self.plans = code, Constants(code), plans

    def __iter__(self) -> Iterator[Ntt]:
        for index, plan in enumerate(self.plans):
            yield Ntt(self.code, self.constants, plan, index * plan.shape.length)

    def inverse(
        self,
        work: Pointer,
        worst: int,
        sink: Callable[[int, Value, Value], None],
        moving: Sequence[Pointer],
        centre_digit: bool,
    ) -> None:
        """Gives the sink an index, low and high, where the product is low + first prime × high."""
        code, transforms = self.code, iter(self)
        first = next(transforms)
        first.inverse(work)
        second = next(transforms)

        def join(index: int, residue: Value) -> None:
            # Two loads, since a reduction modulo the second prime may only touch one of them.
            difference = code.compute(op.subtract, residue, code.load(work, index, VECTOR))
            reducer, code.reducer = code.reducer, None
            low = code.load(work, index, VECTOR)
            high = second.times(difference, [[pow(first.q, -1, second.q)] * LANES])
            high = centred(code, self.constants, high, second.q) if centre_digit else high
            high = code.compute(op.lift_digit, low, high, first.q, first.q * second.q, worst)
            code.mark("high digit", high)
            sink(index, low, high)
            code.reducer = reducer

        second.inverse(work, join, moving)
