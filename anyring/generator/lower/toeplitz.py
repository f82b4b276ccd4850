"""Lowers a Toeplitz plan to vectors of 16-bit lanes, whose arithmetic wraps by design.

The product is out[i] = sum of diagonals[i + k] poly[k]. Each pass over memory applies some of the
plan's splits. The plan checks the identities and the bits that the exact divisions cost.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, partial
from math import prod

from anyring.generator.core import vector as rules
from anyring.generator.core.bounds import INT16
from anyring.generator.core.check import Proof, check
from anyring.generator.core.ir import S16, Pointer, Value
from anyring.generator.core.lanes import LaneArithmetic, VectorBuilder
from anyring.generator.plan.network import Network
from anyring.generator.plan.splitting import LANE_BITS, Split, Splitting

LEAF = 16
Lazy = Callable[[], Value]  # so that each value is computed, and stored, as late as can be
# Multiplies LEAF lanes in place by a matrix, given by its diagonals, and by a scale.
LeafWriter = Callable[[VectorBuilder, Pointer, Pointer, Value], None]


def _blocks(values: Sequence[Lazy], count: int) -> list[Sequence[Lazy]]:
    size = len(values) // count
    return [values[i * size : (i + 1) * size] for i in range(count)]


class Toeplitz:
    def __init__(
        self, target: LaneArithmetic, leaf: LeafWriter, passes: Sequence[Sequence[int]]
    ) -> None:
        self.target, self._leaf = target, leaf
        self.plan = Splitting(tuple(ways for levels in passes for ways in levels), LEAF, True)
        self.passes = [Splitting(tuple(levels), 1, True) for levels in passes]

    def _mapped(self, code: VectorBuilder, network: Network, values: Sequence[Lazy]) -> list[Lazy]:
        """Applies a network to blocks of values, place by place."""

        def combine(a: Lazy, sign: int, b: Lazy) -> Lazy:
            operation = rules.add_wrapping if sign > 0 else rules.subtract_wrapping
            return cache(lambda: code.compute(operation, a(), b()))

        places = zip(*_blocks(values, network.size), strict=True)
        columns = [list(network.apply(place.__getitem__, combine)) for place in places]
        return [value for block in zip(*columns, strict=True) for value in block]

    def _split(
        self, code: VectorBuilder, levels: Sequence[Split], of_matrix: bool, values: Sequence[Lazy]
    ) -> Sequence[Lazy]:
        if not levels:
            return values
        network = levels[0].numerators if of_matrix else levels[0].evaluation
        parts = _blocks(self._mapped(code, network, values), len(levels[0].points))
        return [x for part in parts for x in self._split(code, levels[1:], of_matrix, part)]

    def _joined(
        self, code: VectorBuilder, levels: Sequence[Split], values: Sequence[Lazy]
    ) -> list[Lazy]:
        if not levels:
            return list(values)
        parts = _blocks(values, len(levels[0].points))
        joined = [x for part in parts for x in self._joined(code, levels[1:], part)]
        return self._mapped(code, levels[0].evaluation.transposed(), joined)

    def _pass(
        self,
        code: VectorBuilder,
        source: Pointer,
        target: Pointer,
        blocks: int,
        size: int,
        compute: Callable[[Sequence[Lazy]], Sequence[Lazy]],
        finish: Callable[[Value], Value] | None = None,
    ) -> None:
        """Maps `blocks` blocks of `size` lanes to further blocks, one vector of each at a time."""
        lanes = code.width

        def loaded(block: int) -> Lazy:
            return cache(lambda: code.load(source, block * size))

        with code.loop(size // lanes, {source: lanes, target: lanes}):
            for block, lazy in enumerate(compute([loaded(i) for i in range(blocks)])):
                code.store(target, block * size, finish(lazy()) if finish else lazy())

    def _part(self, depth: int) -> tuple[int, int]:
        """After this pass: the length of each product, and the leaves that it has."""
        rest = self.passes[depth + 1 :]
        return self.plan.leaf * prod(x.length for x in rest), prod(x.leaves for x in rest)

    def product(self, name: str, bits: int) -> Proof:
        """Depth first, so that all the scratch stays in the first cache."""
        about = f"Multiplies by the matrix in place, modulo 2^{bits} and centred: {self.plan}."
        code, plan = VectorBuilder(name, about, self.target), self.plan
        twice = [scale for scale in plan.scales(bits) for _ in range(2)]
        scales = code.table(twice, plan.about_scales(bits), "Each is there twice, to fill a word.")

        def centred(value: Value) -> Value:
            return code.compute(rules.divide_exactly, value, LANE_BITS - bits, bits)

        def descend(poly: Pointer, matrix: Pointer, depth: int) -> None:
            if depth == len(self.passes):
                self._leaf(code, poly, matrix, code.load(scales, 0, code.target.broadcast))
                return
            levels, (size, leaves) = self.passes[depth], self._part(depth)
            parts = code.scratch(f"parts{depth}", S16, levels.leaves * size)
            matrices = code.scratch(f"matrices{depth}", S16, 2 * levels.leaves * size)
            split = partial(self._split, code, levels.splits)
            self._pass(code, matrix, matrices, 2 * levels.length, size, partial(split, True))
            self._pass(code, poly, parts, levels.length, size, partial(split, False))
            strides = {parts: size, matrices: 2 * size, scales: 2 * leaves}
            with code.loop(levels.leaves, strides, f"each product of size {size}"):
                descend(parts, matrices, depth + 1)
            join = partial(self._joined, code, levels.splits)
            self._pass(code, parts, poly, levels.leaves, size, join, None if depth else centred)

        poly = code.argument("poly", S16, plan.length, INT16)
        descend(poly, code.argument("diagonals", S16, 2 * plan.length, INT16), 0)
        return check(code.kernel)
