"""Lowers a whole product to vectors, of 16-bit or of 32-bit lanes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cached_property, partial
from math import prod

from anyring.generator.core import rules, vector
from anyring.generator.core.bounds import require
from anyring.generator.core.ir import Builder, Pointer, Value
from anyring.generator.core.lanes import LaneArithmetic, VectorBuilder
from anyring.generator.lower import crt
from anyring.generator.lower.folding import folded
from anyring.generator.lower.multiplier import Multiplier, Transforms
from anyring.generator.lower.reduction import reduce_digits
from anyring.generator.lower.vector_arithmetic import VectorArithmetic, centred, nearest
from anyring.generator.lower.vector_factors import VectorFactors
from anyring.generator.lower.vector_ntt import VectorNtt, VectorSink
from anyring.generator.plan.transform import Transform
from anyring.generator.product import Product, Ring


@dataclass(frozen=True)
class VectorTransforms(Transforms):
    target: LaneArithmetic = field(repr=False)

    @property
    def lane_bits(self) -> int:
        return self.target.bits

    def builder(self, name: str, about: str) -> VectorBuilder:
        return VectorBuilder(name, about, self.target)

    def multiplier(self, code: Builder, product: Product) -> VectorMultiplier:
        assert isinstance(code, VectorBuilder)
        return VectorMultiplier(code, product, self)


def can_fold(ring: Ring, width: int) -> bool:
    return not ring.middle_sign or ring.n >= 2 * width


def can_reduce_to(modulus: int, lane_bits: int) -> bool:
    """In 16 bits a power of two wraps, and any other modulus needs Montgomery's arithmetic."""
    if modulus.bit_count() == 1:
        return modulus <= 1 << lane_bits
    return lane_bits == 32 or (modulus % 2 == 1 and modulus < 1 << 14)


class VectorMultiplier(Multiplier):
    """A polynomial that ends inside a vector has its last two vectors overlap."""

    code: VectorBuilder

    def __init__(self, code: VectorBuilder, product: Product, plan: Transforms) -> None:
        super().__init__(code, product, plan)
        ring, length, q = product.ring, self.shape.length, product.modulus
        self._is_padded = length > ring.n
        if self._is_padded:
            is_long = length >= 2 * ring.n
            require(is_long and can_fold(ring, code.width), f"vectors cannot fold {self.shape}")
        require(can_reduce_to(q, code.target.bits), f"lanes cannot reduce modulo {q}")
        self.ntts = [VectorNtt(code, Transform(self.shape, prime)) for prime in self.primes]
        self.factors = [*map(VectorFactors, self.ntts)]
        self.transformed_length = self.sum_length = length
        self.expanded_length = self.factors[0].expansion * length
        if self._is_padded and ring.middle > 1 and length < 2 * ring.n + code.width:
            self.sum_length += code.width  # zeros, for the folding to read

    def _scratch(self, name: str, count: int) -> Pointer:
        return self.code.scratch(name, self.code.target.lane, count)

    @cached_property
    def _digits(self) -> list[Pointer]:
        return [self._scratch(f"digits{p}", self.product.ring.n) for p in self.primes[:-1]]

    def write(self, out: Pointer, a: Pointer, b: Pointer) -> None:
        code, n, terms = self.code, self.product.ring.n, self.product.terms
        first = self._scratch("first", self.sum_length if terms == 1 else self.shape.length)
        in_place = self.factors[0].expands_first  # from the upper half of the room
        second = None if in_place else self._scratch("second", self.shape.length)
        total = self._scratch("sum", self.sum_length) if terms > 1 else first
        room = self._scratch("expanded", self.factors[0].room_for_once)
        second = second or room.fork(self.shape.length)
        for index, factors in enumerate(self.factors):
            if terms > 1:
                self._fill_zeros(total, range(self.shape.length))
            with code.loop(terms, {a: n, b: n}, "one product") if terms > 1 else nullcontext():
                self._forward(index, first, a)
                self._forward(index, second, b)
                factors.multiply_once(total, first, second, room, adds=terms > 1)
            self._finish(index, total, out, spare=second)

    def integers(
        self,
        total: Pointer,
        worst: int,
        write: Callable[[int, list[Value]], None],
        *moving: Pointer,
    ) -> None:
        """For a scheme's own last step: writes the digits of a sum of products within ±worst.

        Each prime's digit replaces its residue in `total`. `moving` are the pointers of `write`.
        """
        parts = [total.fork(index * self.sum_length) for index in range(len(self.primes))]

        def sink(ntt: VectorNtt, at: int, residue: Value) -> None:
            if digits := self._with_digit(ntt.arithmetic, parts, at, residue):
                write(at, self._lifted(digits, worst))

        for ntt, part in zip(self.ntts, parts, strict=True):
            ntt.inverse(part, partial(sink, ntt), [*parts, *moving])

    def _sweep(self, indices: range, *pointers: Pointer) -> Iterator[int]:
        """Where each vector starts. The body must give the same when it sees a lane again."""
        width = self.code.width
        whole, rest = divmod(len(indices), width)
        for start, count in ((indices.start, whole), (indices.stop - width, int(rest > 0))):
            if count:
                with self.code.loop(count, dict.fromkeys(pointers, width)):
                    yield start

    def _fill_zeros(self, work: Pointer, indices: range) -> None:
        for index in self._sweep(indices, work):
            self.code.store(work, index, self.code.constant(0))

    def _copy(self, target: Pointer, polynomial: Pointer, start: int = 0) -> None:
        n = self.product.ring.n
        for index in self._sweep(range(min(start, n - self.code.width), n), target, polynomial):
            self.code.store(target, index, self.code.load(polynomial, index))

    def _forward(self, index: int, work: Pointer, operand: Pointer, is_b: bool = False) -> None:
        n, ntt = self.product.ring.n, self.ntts[index]
        if ragged := ntt.ragged_leg(n):
            self._fill_zeros(work, range(n - n % self.code.width, ragged.stop))
            self._copy(work, operand, ragged.start)
        ntt.forward(work, operand, count=n)

    def _expand(self, index: int, out: Pointer, b: Pointer) -> None:
        self.factors[index].expand(out, b)

    def _multiply(self, index: int, out: Pointer, a: Pointer, b: Pointer, adds: bool) -> None:
        self.factors[index].multiply(out, [(a, b)], adds)

    def _finish(
        self, index: int, work: Pointer, out: Pointer, spare: Pointer | None = None
    ) -> None:
        ntt, moving = self.ntts[index], [out, *self._digits]
        addend = out if self.product.accumulates and ntt is self.ntts[-1] else None
        if addend and self._is_padded:  # folding writes some lanes twice
            addend = spare or self._scratch("addend", self.product.ring.n)
            moving.append(addend)
            self._copy(addend, out)

        def sink(at: int, residue: Value) -> None:
            if index == 0 and self.primes[1:] and ntt.target.bits == 32:
                most = min(prod(self.primes) // 16, 1 << 29)  # that the later steps allow for
                residue = self.code.compute(rules.at_most, residue, most)
            if digits := self._with_digit(ntt.arithmetic, self._digits, at, residue):
                result = self._result(digits, self.code.load(addend, at) if addend else None)
                self.code.mark("result", result)
                self.code.store(out, at, result)

        if self._is_padded:
            ntt.inverse(work)
            self._fold_upper_half(ntt.arithmetic, work)
            self._fold(ntt.arithmetic, work, sink, moving)
        else:
            ntt.inverse(work, sink, moving)

    def _fold_upper_half(self, arithmetic: VectorArithmetic, work: Pointer) -> None:
        """From the top down, each coefficient takes the one that lies `gap` above it.

        Within a vector that cannot be done in turn. But one pass in which each takes the other's
        old value leaves the same task with twice the gap, since (1 + x)(1 - x) = 1 - x².
        """
        code, ring, width = self.code, self.product.ring, self.code.width
        gap, sign = ring.gap, ring.middle_sign
        self._fill_zeros(work, range(self.shape.length, self.sum_length))
        while starts := range(ring.n, 2 * ring.n - 1 - gap, width):
            starts = starts[::-1] if gap >= width else starts
            with code.loop(len(starts), {work: starts.step}, "folding the upper half"):
                own, above = (arithmetic.load(work, starts[0] + k) for k in (0, gap))
                code.store(work, starts[0], arithmetic.add(own, sign, above))
            if gap >= width:
                return
            gap, sign = 2 * gap, 1

    def _fold(
        self,
        arithmetic: VectorArithmetic,
        work: Pointer,
        sink: VectorSink,
        moving: Sequence[Pointer],
    ) -> None:
        code, ring, width = self.code, self.product.ring, self.code.width

        def read(start: int, distance: int) -> Value | None:
            """Coefficients below x^middle take no middle term: below x^n they must find zeros."""
            if 0 < distance < ring.n - start:
                if start + distance + width <= ring.n:
                    return None
                code.store(work, ring.n - width, code.constant(0))
            return arithmetic.load(work, start + distance)

        def fold(indices: range) -> None:
            for start in self._sweep(indices, work, *moving):
                total = folded(ring, partial(read, start), arithmetic.add)
                arithmetic.mark("folding", total)
                sink(start, total)

        # A run that is shorter than a vector comes last, as it overwrites what the other reads.
        for run in sorted((range(ring.middle, ring.n), range(ring.middle)), key=len, reverse=True):
            if 0 < len(run) < width:
                run = range(width) if run.start == 0 else range(ring.n - width, ring.n)
            fold(run)

    def _lifted(self, digits: list[Value], worst: int) -> list[Value]:
        """The digits of the product over the integers. The last must leave it room."""
        code, (*lower, last), prime = self.code, digits, self.primes[-1]
        is_short = code.target.bits == 16
        if not lower and (is_short or 5 * worst > 2 * prime):
            last = nearest(code, last, prime)
        elif lower and not is_short:
            last = code.compute(rules.at_most, last, 3 * prime // 4)
        elif lower and 5 * worst > prod(self.primes):  # a product is within 3/4 of its prime
            last = centred(code, last, prime)
        return crt.lifted(code, [*lower, last], self.primes, worst)

    def _result(self, digits: list[Value], addend: Value | None) -> Value:
        """d₀ + p₀ d₁ + p₀ p₁ d₂ + … and any addend, centred modulo the product's modulus."""
        code, q, worst = self.code, self.product.modulus, self.product.worst
        if self.primes != (q,):
            digits = self._lifted(digits, worst)
            if code.target.bits == 32:
                return reduce_digits(code, digits, self.primes, worst, q, addend)
        terms = [*zip(digits, crt.weights(self.primes, q), strict=True)]
        if addend:
            terms.append((addend, 1))
        if bits := self.product.modulus_bits:
            return self._wrapped(terms, bits)
        arithmetic = VectorArithmetic(code, q)
        total = arithmetic.weighted_sum([(arithmetic.residue(x), weight) for x, weight in terms])
        return code.compute(rules.already_centred, nearest(code, total, q), q)

    def _wrapped(self, terms: Sequence[tuple[Value, int]], bits: int) -> Value:
        """Modulo 2^bits. The sum is made at the top of its 16-bit lane."""
        code, shift, products = self.code, 16 - bits, []
        for k, (digit, weight) in enumerate(terms):
            scaled = code.constant(weight << shift, f"the weight of digit {k}, times 2^{shift}")
            products.append(code.compute(vector.multiply_wrapping, digit, scaled))
        total, *others = products
        for term in others:
            total = code.compute(vector.add_wrapping, total, term)
        return code.compute(vector.divide_exactly, total, shift, bits)
