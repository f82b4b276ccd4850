"""Lowers a transform to the vectors of any target, in lanes of any width.

A pass loads a few vectors, takes them through its layers in registers, and stores them. A layer
pairs coefficients that lie some distance apart. While that is a vector or more, it pairs whole
vectors. After that, a shuffle of each two neighbouring vectors first brings the partners into the
same lane. The lowering follows the position of every lane, and reads each twiddle off that.
A layer of radix 3, and the first layer of a trinomial, must join whole vectors.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import accumulate, pairwise
from math import prod

from anyring.generator.core import rules
from anyring.generator.core.bounds import require
from anyring.generator.core.integers import round_up
from anyring.generator.core.ir import Pointer, Twiddles, Value
from anyring.generator.core.lanes import VectorBuilder
from anyring.generator.core.shuffles import Shuffle, parting, route
from anyring.generator.lower.vector_arithmetic import VectorArithmetic
from anyring.generator.plan.transform import Transform

VectorSink = Callable[[int, Value], None]  # takes the vector of results that starts at an index
_SPARE_REGISTERS = 8  # for the modulus, and the temporaries of butterflies that overlap


@dataclass(frozen=True)
class _Layer:
    number: int  # from 1
    distance: int
    groups: list[range]  # the pass's vectors that each butterfly joins
    positions: list[list[int]]  # of each lane of each vector, as the butterflies see them
    shuffles: list[Shuffle]  # of each pair, before the forward butterfly
    unshuffles: list[Shuffle]  # after the inverse one


@dataclass(frozen=True)
class _Pass:
    """Its vectors lie at `starts`, moved on by each of `blocks` and within that of `columns`."""

    starts: range
    blocks: range
    columns: range
    layers: list[_Layer]

    @property
    def shifts(self) -> list[int]:
        return [block + column for block in self.blocks for column in self.columns]


class VectorNtt:
    """With `standard_order`, a transformed array lists the factors as FIPS 203 and 204 do.

    Otherwise lanes stay where the last layer left them, which saves a shuffle or two. A pass holds
    the vectors that its layers join, or `least_vectors`, so that more butterflies overlap.
    """

    def __init__(
        self,
        code: VectorBuilder,
        plan: Transform,
        standard_order: bool = False,
        least_vectors: int = 2,
    ) -> None:
        shape = plan.shape
        require(not shape.good, "vectors do not take Good's trick")
        require(shape.length >= least_vectors * code.width, f"{shape} is too short for vectors")
        last_three = max((k + 1 for k, radix in enumerate(shape.radices) if radix == 3), default=0)
        block = shape.length // prod(shape.radices[:last_three])
        is_in_vectors = shape.degree % code.width == 0
        can_shuffle = block > code.width and block.bit_count() == 1
        require(is_in_vectors or can_shuffle, f"{shape} does not split into vectors")
        code.kernel.powers[plan.modulus] = plan.powers
        self.code, self.plan, self.standard_order = code, plan, standard_order
        self.target, self.arithmetic = code.target, VectorArithmetic(code, plan.modulus)
        edges = accumulate(map(len, shape.passes), initial=1)
        self._passes = [self._plan(range(*ends), least_vectors) for ends in pairwise(edges)]
        early = [layer for each in self._passes[:-1] for layer in each.layers]
        require(not any(layer.shuffles for layer in early), "only the last pass may move lanes")

    def _size(self, layers: int) -> int:
        """Of a factor, after this many layers."""
        return self.plan.shape.length // prod(self.plan.shape.radices[:layers])

    def _plan(self, numbers: range, least_vectors: int) -> _Pass:
        length, width, shuffles = self.plan.shape.length, self.code.width, self.target.shuffles
        span = self._size(numbers[0] - 1)
        count = max(span // max(self._size(numbers[-1]), width), least_vectors)
        spacing = max(span // count, width)
        starts = range(0, count * spacing, spacing)
        positions, layers = [list(range(start, start + width)) for start in starts], []
        for number in numbers:
            distance, radix = self._size(number), self.plan.shape.radices[number - 1]
            gap = max(distance // spacing, 1)
            groups = [range(i, i + radix * gap, gap) for i in range(count) if i // gap % radix == 0]
            there, back = [], []
            if distance < width:
                before = positions[0] + positions[1]
                there = [parting(shuffles, before, distance)]
                after = there[0].moved(before)
                back = route(shuffles, after, before)
                halves = after[:width], after[width:]
                positions = [[start + p for p in half] for start in starts[::2] for half in halves]
            layers.append(_Layer(number, distance, groups, positions, there, back))
        return _Pass(starts, range(0, length, starts.stop), range(0, spacing, width), layers)

    def zetas(self) -> list[list[int]]:
        """For each lane of each vector of a transformed array, ζ of its factor x^degree - ζ."""
        last, shape = self._passes[-1], self.plan.shape
        in_order = [list(range(start, start + self.code.width)) for start in last.starts]
        vectors = in_order if self.standard_order else last.layers[-1].positions
        placed = {
            start + shift: self._roots(len(shape.radices), lanes, shift)
            for start, lanes in zip(last.starts, vectors, strict=True)
            for shift in last.shifts
        }
        return [placed[start] for start in sorted(placed)]

    def _roots(
        self, layers: int, positions: Sequence[int], shift: int, power: int = 1
    ) -> list[int]:
        """ζ^power of the factor that holds each position, after this many layers."""
        exponents, size = self.plan.exponents[layers], self._size(layers)
        return [self.plan.power(power * exponents[(p + shift) // size]) for p in positions]

    def ragged_leg(self, count: int) -> range:
        """The run that one vector of the first pass sweeps, if `count` coefficients end in it."""
        step = self._passes[0].starts.step
        return range(count - count % step, round_up(count, step))

    def forward(
        self, work: Pointer, source: Pointer, sink: VectorSink | None = None, count: int = 0
    ) -> None:
        """Transform the source, which may be `work` or have narrower elements.

        With a `count` it has only so many coefficients, and `work` has their ragged leg, padded
        with zeros. A first layer of radix 2 just copies a lower half that holds them all.
        """
        shape = self.plan.shape
        count = count or shape.length
        skips_half = 2 * count <= shape.length and shape.radices[0] == 2

        def given(start: int) -> Value:
            if start >= count:
                return self.arithmetic.residue(self.code.constant(0))
            return self.arithmetic.load(work if start in self.ragged_leg(count) else source, start)

        for each in self._passes:
            is_first, is_last = each is self._passes[0], each is self._passes[-1]
            copies = 2 if skips_half and is_first else 1
            with self._loops(each, "layers", work, source):
                starts = each.starts[: len(each.starts) // copies]
                values = [given(i) if is_first else self.arithmetic.load(work, i) for i in starts]
                values *= copies
                for layer in each.layers[copies - 1 :]:
                    is_short = layer.number == 1 and self._is_short(source)
                    self._forward_layer(values, each, layer, is_short)
                if is_last:
                    self._reorder(values, to_standard=True)
                self._write(each, values, work, sink if is_last else None)

    def inverse(
        self,
        work: Pointer,
        sink: VectorSink | None = None,
        moving: Sequence[Pointer] = (),
        scale: int = 1,
    ) -> None:
        """Gives `scale` × leaves times the polynomial. `moving` are the sink's pointers."""
        for each in reversed(self._passes):
            with self._loops(each, "inverse layers", work, *moving):
                values = [self.arithmetic.load(work, start) for start in each.starts]
                if each is self._passes[-1]:
                    self._reorder(values, to_standard=False)
                for layer in reversed(each.layers):
                    self._inverse_layer(values, each, layer, scale)
                self._write(each, values, work, sink if each is self._passes[0] else None)

    @contextmanager
    def _loops(self, each: _Pass, title: str, *pointers: Pointer) -> Iterator[None]:
        label = f"{title} {each.layers[0].number} to {each.layers[-1].number}"
        needed = [steps for steps in (each.blocks, each.columns) if len(steps) > 1]
        with ExitStack() as loops:
            for steps in needed or [each.blocks]:
                strides = dict.fromkeys(pointers, steps.step)
                loops.enter_context(self.code.loop(len(steps), strides, label))
            yield

    def _write(
        self, each: _Pass, values: list[Value], work: Pointer, sink: VectorSink | None
    ) -> None:
        for start, value in zip(each.starts, values, strict=True):
            if sink:
                sink(start, value)
            else:
                self.code.store(work, start, value)

    def _reorder(self, values: list[Value], to_standard: bool) -> None:
        last = self._passes[-1].layers[-1]
        if self.standard_order and last.shuffles:
            own = last.positions[0] + last.positions[1]
            start, goal = (own, sorted(own)) if to_standard else (sorted(own), own)
            shuffles = route(self.target.shuffles, start, goal)
            for i, j in last.groups:
                values[i], values[j] = self.arithmetic.shuffled(shuffles, (values[i], values[j]))

    def _times(self, value: Value, each: _Pass, twiddles: Sequence[Sequence[int]]) -> Value:
        """Twiddles stay in registers from column to column, if there is room for them all."""
        if all(twiddle == 1 for lanes in twiddles for twiddle in lanes):
            return value
        distinct = (1 << len(each.layers)) - 1
        needed = len(each.starts) + 2 * distinct + _SPARE_REGISTERS
        return self.arithmetic.times(value, twiddles, hoist=needed <= self.target.registers)

    def _is_short(self, source: Pointer) -> bool:
        """Whether the first twiddle times any element leaves a 32-bit lane room for its sums."""
        root = self.plan.power(self.plan.exponents[1][0])
        fits = abs(root) * source.buffer.kind.range.magnitude < 1 << 30
        return self.target.bits == 32 and root != 1 and fits

    def _forward_layer(
        self, values: list[Value], each: _Pass, layer: _Layer, is_short: bool
    ) -> None:
        """(a, b) becomes (a + ζb, a - ζb)."""
        code, middle_sign = self.code, self.plan.shape.middle_sign
        for group in layer.groups:
            if len(group) == 3:
                legs = self._twisted([values[k] for k in group], each, layer, group, 1)
                values[group.start : group.stop : group.step] = self._three_points(legs, 1)
                continue
            i, j = group
            a, b = self.arithmetic.shuffled(layer.shuffles, (values[i], values[j]))
            roots = [self._roots(layer.number, layer.positions[i], shift) for shift in each.shifts]
            if is_short:
                root = code.constant(roots[0][0], Twiddles("z", self.plan.modulus, roots[0]))
                term = code.compute(rules.multiply, b, root)
            else:
                term = self._times(b, each, roots)
            values[i], values[j] = code.compute_all(rules.sum_and_difference, a, term)
            if layer.number == 1 and middle_sign:  # a + b / ζ, where 1 / ζ is ±1 - ζ
                values[j] = self.arithmetic.add(values[j], middle_sign, b)
        self.arithmetic.mark(f"layer {layer.number}", *values)

    def _twisted(
        self, legs: Sequence[Value], each: _Pass, layer: _Layer, group: range, turn: int
    ) -> list[Value]:
        """Leg k times ζ^k, or with a turn of -1, over it."""
        lanes = layer.positions[group[0]]
        return [
            self._times(
                v, each, [self._roots(layer.number, lanes, s, turn * k) for s in each.shifts]
            )
            for k, v in enumerate(legs)
        ]

    def _three_points(self, legs: Sequence[Value], turn: int) -> list[Value]:
        """a + bx + cx² at 1, ω and ω², by one multiplication, since ω² is -1 - ω."""
        (a, b, c), add = legs, self.arithmetic.add
        omega = self.plan.power(turn * self.plan.shape.root_order // 3)
        total, difference = self.code.compute_all(rules.sum_and_difference, b, c)
        term = self.arithmetic.scale(difference, omega, hoist=True)
        return [add(a, 1, total), add(add(a, -1, c), 1, term), add(add(a, -1, b), -1, term)]

    def _joined_halves(self, u: Value, v: Value) -> list[Value]:
        """Twice a and b, from a trinomial's u = a + ζb and v = a + b / ζ."""
        zeta, add = self.plan.exponents[1][0], self.arithmetic.add
        total, difference = self.code.compute_all(rules.sum_and_difference, u, v)
        factor = pow(self.plan.power(zeta) - self.plan.power(-zeta), -1, self.plan.modulus)
        b = self.arithmetic.scale(difference, factor, hoist=True)
        return [add(total, -self.plan.shape.middle_sign, b), add(b, 1, b)]

    def _inverse_layer(self, values: list[Value], each: _Pass, layer: _Layer, scale: int) -> None:
        """(a, b) becomes (a + b, (a - b) / ζ)."""
        code, width = self.code, self.code.width
        for group in layer.groups:
            if len(group) == 3 or (layer.number == 1 and self.plan.shape.middle_sign):
                require(scale == 1, "only plain layers of radix 2 take a scale")
                legs = [values[k] for k in group]
                if len(group) == 3:
                    legs = self._twisted(self._three_points(legs, -1), each, layer, group, -1)
                else:
                    legs = self._joined_halves(*legs)
                self.arithmetic.mark(f"inverse layer {layer.number}", *legs)
                values[group.start : group.stop : group.step] = legs
                continue
            i, j = group
            a, b = code.compute_all(rules.sum_and_difference, values[i], values[j])
            lacking = [self._lacks_scale(layer, each.starts[i] + shift) for shift in each.shifts]
            owed = [scale if lacks else 1 for lacks in lacking]
            twiddles = [
                [factor * root for root in self._roots(layer.number, layer.positions[i], shift, -1)]
                for factor, shift in zip(owed, each.shifts, strict=True)
            ]
            b = self._times(b, each, twiddles)
            if layer.number == 1 and set(owed) != {1}:  # these sums never meet a twiddle
                a = self._times(a, each, [[factor] * width for factor in owed])
            if layer.unshuffles:
                # Make room for the next sums now, before large lanes are mixed with small ones.
                a = code.compute(rules.at_most, a, self.target.lane.range.high // 2)
            self.arithmetic.mark(f"inverse layer {layer.number}", a, b)
            values[i], values[j] = self.arithmetic.shuffled(layer.unshuffles, (a, b))

    def _lacks_scale(self, layer: _Layer, start: int) -> bool:
        """Whether the pair of vectors at `start` has yet to be multiplied by the inverse's scale.

        The scale rides on the first twiddle that a whole vector meets. With four vectors, the
        first such layer pairs (0, 1) and (2, 3), and its differences, 1 and 3, take the scale. In
        the next layer (0, 2) still lacks it, and (1, 3) does not: only the first of a block does.
        """
        width = self.code.width
        first_whole = max(width, self.plan.shape.degree)
        return layer.distance >= width and start % layer.distance < first_whole
