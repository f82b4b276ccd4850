"""Lowers Toom-Cook and Toeplitz products to pairs of 16-bit lanes.

The second operand is evaluated beforehand, so that it can be used again. The first is evaluated
depth first, in one scratch area for each level, whose results overwrite the spent operands. The
last level is unrolled at the stack pointer, which leaves all 14 registers to the leaves.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from math import prod

from anyring.generator.core import rules
from anyring.generator.core.bounds import require
from anyring.generator.core.ir import S8, S16, S32, U16, Builder, Pointer, Value, runs
from anyring.generator.lower.folding import folded
from anyring.generator.plan.network import Network
from anyring.generator.plan.splitting import LANE_BITS, Split, Splitting, split
from anyring.generator.product import Product
from anyring.generator.targets.m4 import pairs, simd
from anyring.generator.targets.m4.leaf import Leaf

_UNROLLED_GATES = 24


@dataclass(frozen=True)
class Block:
    """Consecutive coefficients. Those from `length` on are read as zero, and not written."""

    pointer: Pointer
    start: int
    length: int


def blocks(pointer: Pointer, count: int, size: int, length: int | None = None) -> list[Block]:
    ends = count * size if length is None else length
    return [Block(pointer, k * size, min(size, ends - k * size)) for k in range(count)]


class Toom:
    """Writes the steps of one product into a kernel. Arrays hold int16_t."""

    def __init__(self, code: Builder, product: Product, plan: Splitting) -> None:
        bits = product.modulus_bits
        require(bits is not None and bits <= LANE_BITS, "the modulus must be 2^k, at most 2^16")
        require(plan.leaf % 2 == 0 and plan.length >= product.ring.n, "unsuitable leaves")
        require(len(plan.ways) >= 2, "at least two levels are needed")
        require(not product.ring.middle_sign, "the ring must be x^n + 1 or x^n - 1")
        self.code, self.plan, self.ring, self._bits = code, plan, product.ring, bits or 0
        self._accumulates = product.accumulates

    @property
    def prepared_length(self) -> int:
        return self._points_from(0) * self._sizes[-2]

    @property
    def _sizes(self) -> list[int]:
        """The length of an operand before the first level, and after each."""
        ways = self.plan.ways
        return [self.plan.length // prod(ways[:depth]) for depth in range(len(ways) + 1)]

    def _points_from(self, depth: int) -> int:
        return prod(2 * ways - 1 for ways in self.plan.ways[depth:-1])

    def prepare(self, prepared: Pointer, b: Pointer) -> None:
        """Evaluate all levels but the last, in place: each ends where `prepared` does."""
        source, length, count = b, self.ring.n, 1
        for level, (size, part) in zip(self.plan.splits[:-1], pairwise(self._sizes), strict=False):
            points = len(level.points)
            target = prepared.fork(self.prepared_length - count * points * part)
            with self.code.loop(count, {source: size, target: points * part}, "one operand"):
                self._evaluate(level, blocks(source, level.ways, part, length), target)
            source, length, count = target.fork(), part, count * points

    def _evaluate(self, level: Split, parts: list[Block], target: Pointer) -> None:
        size = parts[1].start
        inputs = parts[::-1] if self.plan.toeplitz else parts
        self._map(level.evaluation, inputs, blocks(target, len(level.points), size), size)

    def multiply(self, out: Pointer, a: Pointer, prepared: Pointer) -> None:
        """out = a b, centred. `a` is read before `out` is written."""
        code, plan, sizes = self.code, self.plan, self._sizes
        needs = [(4 * ways - 1) * size for ways, size in zip(plan.ways, sizes[1:], strict=True)]
        needs[-1] += (2 * plan.ways[-1] - 1) * plan.leaf
        # The doubled polynomial is never alive at the same time as the inner levels.
        inner = max(2 * plan.length, sum(needs[1:]))
        doubled = code.scratch("area", S16, inner + needs[0], first=True)
        self._areas = [doubled.fork(inner)]
        self._areas += [doubled.fork(sum(needs[depth + 1 :])) for depth in range(1, len(needs))]
        self._prepared, self._scales = (
            prepared,
            code.table(self._scale_table(), plan.about_scales(self._bits)),
        )
        if plan.toeplitz:
            self._write_diagonals(doubled, a)
            self._descend(0, doubled.fork(), blocks(out, plan.ways[0], sizes[1], self.ring.n))
        else:
            self._descend(0, a, blocks(doubled, 2 * plan.ways[0], sizes[1]))
            self._fold(out, doubled.fork())

    @property
    def _fused(self) -> bool:
        """A last two-way Toeplitz split needs no pass over its results."""
        return self.plan.toeplitz and self.plan.ways[-1] == 2

    def _scale_table(self) -> list[int]:
        scales = self.plan.scales(self._bits)
        return scales[2::3] if self._fused else scales

    def _descend(self, depth: int, operand: Pointer, result: list[Block]) -> None:
        """A Toeplitz operand has twice the length of its result, and a Toom-Cook one half."""
        plan, level, size = self.plan, self.plan.splits[depth], self._sizes[depth + 1]
        points, is_last = len(level.points), depth + 1 == len(plan.ways)
        if is_last and self._fused:
            self._fused_level(operand, result)
            return
        wide, narrow = (2, 1) if plan.toeplitz else (1, 2)  # of operands, and of results
        results = self._areas[depth].fork()
        operands = results.fork(size * (1 if plan.toeplitz else points + 1))

        length = self.ring.n if depth == 0 and not plan.toeplitz else None
        down = level.numerators if plan.toeplitz else level.evaluation
        inputs = blocks(operand, wide * level.ways, size, length)
        self._map(down, inputs, blocks(operands, wide * points, size), size)

        if is_last:
            vectors = operands.fork(wide * points * size)
            self._evaluate(level, blocks(self._prepared, level.ways, size), vectors)
            for k in range(points):
                leaf = Leaf(self.code, size, plan.toeplitz)
                a, b = operands.fork(k * wide * size), vectors.fork(k * size)
                out = results.fork(k * narrow * size)
                for tile in leaf.tiles():
                    leaf.store(out, 0, leaf.sums(tile, a, b, {}), self.code.load(self._scales, k))
        else:
            inner_operand, inner_result = operands.fork(), results.fork()
            below, ways = self._points_from(depth + 1), plan.ways[depth + 1]
            strides = {inner_operand: wide * size, inner_result: narrow * size}
            strides[self._prepared] = below * self._sizes[-2]
            strides[self._scales] = below * self._scales.buffer.count // self._points_from(0)
            with self.code.loop(points, strides, f"one point of the {level.ways}-way split"):
                parts = blocks(inner_result, narrow * ways, size // ways)
                self._descend(depth + 1, inner_operand, parts)

        up = (level.evaluation if plan.toeplitz else level.numerators).transposed()
        is_result = depth == 0 and plan.toeplitz
        self._map(up, blocks(results, narrow * points, size), result, size, is_result)

    def _fused_level(self, operand: Pointer, result: list[Block]) -> None:
        """Both halves start from the sums of T₁(v₀ + v₁), and add (T₀ − T₁)v₁ or (T₂ − T₁)v₀."""
        size, level = self.plan.leaf, self.plan.splits[-1]
        matrices = self._areas[-1].fork()
        vectors = matrices.fork(6 * size)
        self._map(
            _karatsuba_differences(), blocks(operand, 4, size), blocks(matrices, 6, size), size
        )
        self._evaluate(level, blocks(self._prepared, 2, size), vectors)
        leaf = Leaf(self.code, size, toeplitz=True)
        for tile in leaf.tiles():
            shared = leaf.sums(tile, matrices.fork(4 * size), vectors.fork(2 * size), {})
            for k, half in enumerate(result):
                sums = leaf.sums(tile, matrices.fork(2 * k * size), vectors.fork(k * size), shared)
                leaf.store(half.pointer, half.start, sums, self.code.load(self._scales, 0))

    def _map(
        self,
        network: Network,
        inputs: Sequence[Block],
        outputs: Sequence[Block],
        size: int,
        is_result: bool = False,
    ) -> None:
        """Apply the network to each column of words. A column is read before it is written."""
        code, everything = self.code, (*inputs, *outputs)
        strides = {block.pointer: 2 for block in everything}
        cuts = [(block.length + odd) // 2 for block in everything for odd in (0, 1)]
        weight = len(network.gates) + len(outputs)
        for words in runs(size // 2, *cuts):
            whole = len(words) * weight <= 8 * _UNROLLED_GATES
            unroll = len(words) if whole else max(1, 2 * _UNROLLED_GATES // weight)
            for word in code.each(words, strides, unroll):
                values = [self._load(block, 2 * word) for block in inputs]
                results = network.apply(values.__getitem__, self._combine)
                for block, value in zip(outputs, results, strict=True):
                    if 2 * word < block.length:
                        value = value or code.constant(0)
                        if is_result:
                            value = self._centre(self._added_to_out(block, 2 * word, value))
                        self._store(block, 2 * word, value)

    def _store(self, block: Block, index: int, pair: Value) -> None:
        """Of a block's last, odd word only the lower half exists."""
        code, index_in_array = self.code, block.start + index
        if block.length - index > 1:
            code.store(block.pointer, index_in_array, pair, S32)
        else:
            code.store(block.pointer, index_in_array, code.compute(rules.as_halves, pair), S16)

    def _load(self, block: Block, index: int) -> Value | None:
        if (room := block.length - index) <= 0:
            return None
        if block.pointer.buffer.kind is S8:
            return self.code.compute(pairs.pair_up, *self._load_lanes(block, index))
        return self.code.load(block.pointer, block.start + index, S32 if room > 1 else U16)

    def _load_lanes(self, block: Block, index: int) -> list[Value]:
        code, start = self.code, block.start + index
        is_whole = block.length - index > 1
        low = code.load(block.pointer, start)
        return [low, code.load(block.pointer, start + 1) if is_whole else code.constant(0)]

    def _added_to_out(self, out: Block, index: int, pair: Value) -> Value:
        """Results lie at the top of their lanes, so the addend is moved there too."""
        if not self._accumulates:
            return pair
        code, scale = self.code, self.code.constant(1 << (LANE_BITS - self._bits))
        addend = code.compute(simd.scale_and_pair, *self._load_lanes(out, index), scale)
        return code.compute(simd.add_pairs, pair, addend)

    def _combine(self, left: Value | None, sign: int, right: Value | None) -> Value | None:
        if right is None or (left is None and sign > 0):
            return left or right
        return self._add(left or self.code.constant(0), sign, right)

    def _add(self, left: Value, sign: int, right: Value) -> Value:
        return self.code.compute(simd.add_pairs if sign > 0 else simd.subtract_pairs, left, right)

    def _centre(self, pair: Value) -> Value:
        if self._bits == LANE_BITS:
            return pair
        return self.code.compute(simd.divide_pair_exactly, pair, LANE_BITS - self._bits, self._bits)

    def _write_diagonals(self, diagonals: Pointer, a: Pointer) -> None:
        """Entry `length + d` is the matrix's value where row - column = d."""
        code, n, middle = self.code, self.ring.n, self.plan.length
        code.fill_zeros(diagonals, range(middle - n))
        for first in code.each(range(0, n, 8)[: n // 8], {a: 8, diagonals: 8}):
            self._copy_diagonals(diagonals, a, range(first, first + 8))
        self._copy_diagonals(diagonals, a, range(n - n % 8, n))
        code.fill_zeros(diagonals, range(middle + n, 2 * middle))

    def _copy_diagonals(self, diagonals: Pointer, a: Pointer, indices: range) -> None:
        code, middle = self.code, self.plan.length
        for index, value in [(index, code.load(a, index)) for index in indices]:
            code.store(diagonals, middle + index, value)
            wrapped = value if self.ring.sign > 0 else self._combine(None, -1, value)
            code.store(diagonals, middle - self.ring.n + index, wrapped or value)

    def _fold(self, out: Pointer, product: Pointer) -> None:
        code = self.code

        def read(index: int, distance: int) -> Value:
            return code.load(product, index + distance)

        for index in code.each(range(self.ring.n), {out: 1, product: 1}, unroll=8):
            total = folded(self.ring, partial(read, index), self._add)
            total = self._added_to_out(Block(out, index, 1), 0, total)
            centred = code.compute(simd.signed_field, total, LANE_BITS - self._bits, self._bits)
            code.store(out, index, centred)


def _karatsuba_differences() -> Network:
    """The two-way split's numerators, each divided by its denominator, 1 or -1."""
    network, level = Network(4), split(2)
    for index, form in enumerate(level.numerators.outputs):
        if gate := level.numerators.gates.get(form):
            left, right = (gate.left, gate.right)[:: level.denominators[index // 2]]
            form = network.combine(left, gate.sign, right)
        network.outputs.append(form)
    return network
