"""The standards' transforms on Neon, in the standards' order, on 16-bit or 32-bit lanes.

A known factor multiplies by Barrett's method (Becker, Hwang, Kannwischer, Yang and Yang). In both
schemes the last two layers pair lanes that are 64 and 32 bits apart, so one lowering serves.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from anyring.generator.core.bounds import (
    Bound,
    Interval,
    Lanes,
    barrett,
    centre,
    hull,
    montgomery,
    require,
)
from anyring.generator.core.check import Proof, check
from anyring.generator.core.header import kernel_header
from anyring.generator.core.ir import S16, S32, Builder, Kind, Loop, Pointer, Reducer, Value
from anyring.generator.schemes.ml_common.ref import transform
from anyring.generator.targets.avx2.constants import halfword_pairs
from anyring.generator.targets.avx2.operations import Intrinsic, intrinsic, known
from anyring.generator.targets.avx2.printer import source
from anyring.generator.targets.neon.operations import NEON, VECTOR, any_lane, wrapping_product
from anyring.generator.targets.neon.schedule import scheduled
from anyring.schemes import ModuleLattice

_REGISTERS = 16  # vectors of data in one pass of a loop


@dataclass(frozen=True)
class Operations:
    add: Intrinsic
    subtract: Intrinsic
    multiply: Intrinsic
    reduce: Intrinsic
    first_product: Intrinsic
    add_product: Intrinsic
    narrow: Intrinsic


def _lanes_of(constant: Bound, bits: int) -> list[int]:
    words = constant.lanes if isinstance(constant, Lanes) else (constant,)
    return known(constant) if bits == 16 else [word.value for word in words]


@cache
def operations(bits: int) -> Operations:
    """A sum of products is two vectors, of the low and the high half of the lanes."""
    lane, double = Interval.signed(bits), Interval.signed(2 * bits)
    own, wide = f"(int{bits}x{128 // bits}_t)", f"(int{2 * bits}x{64 // bits}_t)"

    def call(name: str, *operands: str) -> str:
        return f"{name}_s{bits}({', '.join(own + x if x[0] == '{' else x for x in operands)})"

    def low(operand: str) -> str:
        return call("vget_low", operand)

    def lines(**results: str) -> list[str]:
        return [f"{{{name}}} = (vector){text}" for name, text in results.items()]

    @intrinsic(*lines(out=call("vaddq", "{a}", "{b}")))
    def add(a: Bound, b: Bound) -> Interval:
        return (hull([a]) + hull([b])).within(lane)

    @intrinsic(*lines(out=call("vsubq", "{a}", "{b}")))
    def subtract(a: Bound, b: Bound) -> Interval:
        return (hull([a]) - hull([b])).within(lane)

    quotient = call("vqrdmulhq", "{a}", "{companion}")

    @intrinsic(
        *lines(out=call("vmlsq", wrapping_product("{a}", "{factor}", bits), quotient, "{q}"))
    )
    def multiply(a: Bound, factor: Bound, companion: Bound, q: Bound) -> Interval:
        """a factor - q round(a companion / 2^(bits - 1))"""
        (modulus,), companions = set(_lanes_of(q, bits)), _lanes_of(companion, bits)
        require(min(companions) > lane.low, "this companion may saturate")
        pairs = zip(_lanes_of(factor, bits), companions, strict=True)
        error = max(abs(c * modulus - (f << bits - 1)) for f, c in pairs)
        bound = (hull([a]).magnitude * error + (modulus << bits - 2)) >> bits - 1
        return Interval.around_zero(bound).within(lane)

    @intrinsic(*lines(out=call("vmlsq", "{a}", quotient, "{q}")))
    def reduce(a: Bound, companion: Bound, q: Bound) -> Interval:
        (reciprocal,), (modulus,) = (set(_lanes_of(x, bits)) for x in (companion, q))
        return barrett(hull([a]), reciprocal, modulus, bits - 1).within(lane)

    halves = {
        "low": call("vmull", low("{a}"), low("{b}")),
        "high": call("vmull_high", "{a}", "{b}"),
    }

    @intrinsic(*lines(**halves), results="low high")
    def first_product(a: Bound, b: Bound) -> tuple[Interval, Interval]:
        return hull([a]) * hull([b]), hull([a]) * hull([b])

    def accumulated(a: str, b: str) -> dict[str, str]:
        return {
            "lower": call("vmlal", wide + "{low}", low(a), low(b)),
            "upper": call("vmlal_high", wide + "{high}", a, b),
        }

    @intrinsic(*lines(**accumulated("{a}", "{b}")), results="lower upper")
    def add_product(low: Interval, high: Interval, a: Bound, b: Bound) -> tuple[Interval, Interval]:
        total = ((low | high) + hull([a]) * hull([b])).within(double)
        return total, total

    @intrinsic(
        *lines(
            multiple=wrapping_product(call("vuzp1q", "{low}", "{high}"), "{negated_inverse}", bits),
            **accumulated("{multiple}", "{q}"),
            out=call("vuzp2q", "{lower}", "{upper}"),
        )
    )
    def narrow(low: Interval, high: Interval, negated_inverse: Bound, q: Bound) -> Interval:
        """The sum divided by 2^bits."""
        (inverse,), (modulus,) = (set(_lanes_of(x, bits)) for x in (negated_inverse, q))
        require((inverse * modulus + 1) % (1 << bits) == 0, "not -1 / q")
        return montgomery(low | high, modulus, bits).within(lane)

    return Operations(add, subtract, multiply, reduce, first_product, add_product, narrow)


@cache
def shuffle(name: str, bits: int) -> Intrinsic:
    """Both results of zip, uzp or trn, on lanes of this many bits."""
    a, b = (f"(int{bits}x{128 // bits}_t){{{x}}}" for x in "ab")
    lines = (
        f"{{{out}}} = (vector)v{name}{k}q_s{bits}({a}, {b})" for k, out in ((1, "x"), (2, "y"))
    )

    @intrinsic(*lines, results="x y")
    def rearrange(a: Bound, b: Bound) -> tuple[Interval, Interval]:
        return hull([a, b]), hull([a, b])

    return rearrange


@intrinsic("{out} = {a}")
def at_most(a: Interval, limit: int) -> Interval:
    """What a later step, or the C that calls the kernel, relies on."""
    return a.within(Interval.around_zero(limit))


class Vectors:
    """Writes one kernel of a scheme."""

    def __init__(self, scheme: ModuleLattice, name: str, about: str) -> None:
        self.scheme, self.plan, self.code = scheme, transform(scheme), Builder(name, about)
        self.bits, self.q, self.n = scheme.coefficient_bits, scheme.q, scheme.n
        self.lanes, self.op = 128 // self.bits, operations(self.bits)
        self.kind: Kind = S16 if self.bits == 16 else S32
        words = (self._words([x] * self.lanes)[0] for x in (self._companion(1), self.q))
        self.code.reducer = Reducer(self.op.reduce, tuple(words))

    def _words(self, lanes: Sequence[int]) -> list[int]:
        if self.bits == 32:
            return [centre(lane, 1 << 32) for lane in lanes]
        return halfword_pairs(lanes)

    def _companion(self, factor: int) -> int:
        return ((factor << self.bits) + self.q) // (2 * self.q)

    def splat(self, lane: int) -> Value:
        return self.code.constant(self._words([lane] * self.lanes)[0])

    def load(self, array: Pointer, index: int) -> Value:
        return self.code.compute(any_lane, self.code.load(array, index, VECTOR))

    def store(self, array: Pointer, index: int, value: Value, limit: int | None = None) -> None:
        bounded = self.code.compute(at_most, value, limit) if limit else value
        self.code.store(array, index, bounded, VECTOR)

    def factors(self, loop: Loop) -> Callable[[Value, Sequence[Sequence[int]]], Value]:
        """Gives a function that multiplies by known lanes, one list for each pass of the loop."""
        table = self.code.table([len(self.code.kernel.tables)])
        rows: list[list[int]] = [[] for _ in range(loop.count)]
        loaded: dict[str, list[Value]] = {}

        def times(a: Value, passes: Sequence[Sequence[int]]) -> Value:
            if (key := repr(passes)) not in loaded:
                start = len(rows[0])
                for row, lanes in zip(rows, passes, strict=True):
                    factors = [centre(lane, self.q) for lane in lanes]
                    row += self._words(factors) + self._words([*map(self._companion, factors)])
                table.buffer.words = words = [word for row in rows for word in row]
                table.buffer.count, table.buffer.holds = len(words), [*map(Interval.exactly, words)]
                loop.strides[table] = 4 * len(rows[0])
                loaded[key] = [self.code.load(table, start + k, VECTOR) for k in (0, 4)]
            return self.code.compute(self.op.multiply, a, *loaded[key], self.splat(self.q))

        return times

    def sum_products(self, terms: Sequence[tuple[Value, Value]]) -> Value:
        """Their sum, divided by 2^bits."""
        code, total = self.code, self.code.compute_all(self.op.first_product, *terms[0])
        for term in terms[1:]:
            total = code.compute_all(self.op.add_product, *total, *term)
        inverse = self.splat(pow(-self.q, -1, 1 << self.bits))
        return code.compute(self.op.narrow, *total, inverse, self.splat(self.q))

    def transform(self, a: Pointer, inverse: bool, limit: int) -> Proof:
        """Two passes of sixteen vectors: three layers, and then all the others."""
        across = (self.n // self.lanes).bit_length() - 1  # layers between whole vectors
        passes = [range(3), range(3, across + 2)]
        for index, layers in enumerate(passes[:: -1 if inverse else 1]):
            spacing = self.n // _REGISTERS if layers[0] == 0 else self.lanes
            stride = self.lanes if layers[0] == 0 else _REGISTERS * self.lanes
            with self.code.loop(self.n // (_REGISTERS * self.lanes), {a: stride}) as loop:
                starts = [k * spacing for k in range(_REGISTERS)]
                values = [self.load(a, start) for start in starts]
                run = _Pass(
                    self, self.factors(loop), values, starts, range(0, loop.count * stride, stride)
                )
                (run.inverse if inverse else run.forward)(layers)
                for start, value in zip(starts, values, strict=True):
                    self.store(a, start, value, limit if index else None)
        return check(self.code.kernel)


@dataclass
class _Pass:
    """Vectors whose lanes lie at `starts` plus each of `shifts` in turn."""

    vectors: Vectors
    times: Callable[[Value, Sequence[Sequence[int]]], Value]
    values: list[Value]
    starts: list[int]
    shifts: range

    def _pairs(self, layer: int) -> Iterator[tuple[int, int, list[list[int]]]]:
        """Two vectors, and for each pass the exponent of each lane's twiddle."""
        n, lanes = self.vectors.n, self.vectors.lanes
        distance, exponents = n >> layer + 1, self.vectors.plan.exponents[layer + 1]
        for low, start in enumerate(self.starts):
            if not start & max(distance, lanes):
                positions = [p for p in range(start, start + 2 * lanes) if not p & distance][:lanes]
                roots = [[exponents[(p + s) // distance] for p in positions] for s in self.shifts]
                yield low, self.starts.index(start + max(distance, lanes)), roots

    def _shuffle(self, name: str, bits: int) -> None:
        for k in range(0, _REGISTERS, 2):
            self.values[k : k + 2] = self.vectors.code.compute_all(
                shuffle(name, bits), *self.values[k : k + 2]
            )

    def _exchange(self, layer: int) -> None:
        """Brings the layer's partners into two vectors, or takes them back."""
        bits = (self.vectors.n >> layer + 1) * self.vectors.bits
        if bits < 128:
            self._shuffle("trn", bits)

    def forward(self, layers: range) -> None:
        vectors, code, values = self.vectors, self.vectors.code, self.values
        for layer in layers:
            self._exchange(layer)
            for low, high, roots in self._pairs(layer):
                term = self.times(values[high], [[*map(vectors.plan.power, row)] for row in roots])
                values[high] = code.compute(vectors.op.subtract, values[low], term)
                values[low] = code.compute(vectors.op.add, values[low], term)
            code.mark(f"layer {layer + 1}", *values)
        if layers[0]:
            self._shuffle("zip", 32)

    def inverse(self, layers: range) -> None:
        """Also multiplies by 2^bits / 2^layers. That rides on the first twiddle that a whole
        vector meets, so only the very first vector needs a product of its own."""
        vectors, code, values = self.vectors, self.vectors.code, self.values
        if layers[0]:
            self._shuffle("uzp", 32)
        scale = pow(2, vectors.bits - vectors.scheme.layers, vectors.q)
        for layer in reversed(layers):
            distance = vectors.n >> layer + 1
            for low, high, roots in self._pairs(layer):
                total = code.compute(vectors.op.add, values[low], values[high])
                difference = code.compute(vectors.op.subtract, values[low], values[high])
                places = (self.starts[low] + shift for shift in self.shifts)
                owed = [scale if distance >= vectors.lanes > p % distance else 1 for p in places]
                factors = [
                    [factor * vectors.plan.power(-e) for e in row]
                    for factor, row in zip(owed, roots, strict=True)
                ]
                values[low], values[high] = total, self.times(difference, factors)
                if not layer and scale in owed:
                    values[low] = self.times(total, [[factor] * vectors.lanes for factor in owed])
            if distance < vectors.lanes:
                # Make room for the next sums now, before large and small lanes are mixed.
                room = (1 << vectors.bits - 2) - 1
                values[:] = [code.compute(at_most, value, room) for value in values]
            code.mark(f"inverse layer {layer + 1}", *values)
            self._exchange(layer)


def forward(scheme: ModuleLattice) -> Proof:
    vectors = Vectors(scheme, "ntt_forward", "The standard's NTT, in place.")
    a = vectors.code.argument("a", vectors.kind, scheme.n, Interval.around_zero(scheme.q))
    return vectors.transform(a, inverse=False, limit=7 * scheme.q)


def inverse(scheme: ModuleLattice, products: Interval) -> Proof:
    vectors = Vectors(scheme, "ntt_inverse", "The inverse NTT, times R, in place.")
    a = vectors.code.argument("a", vectors.kind, scheme.n, products)
    return vectors.transform(a, inverse=True, limit=3 * scheme.q // 4)


def files(scheme: ModuleLattice, proofs: Sequence[Proof]) -> dict[str, str]:
    title = f"{scheme.name}: {transform(scheme).shape}.".replace("·", "x")
    return {
        "kernels.c": source(title, [*map(scheduled, proofs)], NEON),
        "kernels.h": kernel_header("kernels.h", proofs, {}),
    }
