"""Schoolbook products of 16-bit coefficients, two multiplications to an instruction."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cache

from anyring.generator.core.ir import S32, Builder, Pointer, Value, split_evenly
from anyring.generator.core.operation import Operation
from anyring.generator.targets.m4 import simd

_TILE_WORDS = 4  # of output: 8 sums, 4 words of a and 2 of b fill the registers


class Leaf:
    """Output i is the sum of a[i - j] b[j]. A Toeplitz `a` has its index 0 in the middle."""

    def __init__(self, code: Builder, size: int, toeplitz: bool) -> None:
        self._code, self._words = code, size // 2
        self._middle = self._words if toeplitz else 0
        self._present = range(-self._middle, self._words)

    def tiles(self) -> list[range]:
        """The words of output, in runs of nearly equal length."""
        return split_evenly(range(2 * self._words - self._middle), _TILE_WORDS)

    def sums(
        self, tile: range, a: Pointer, b: Pointer, initial: Mapping[int, Value]
    ) -> dict[int, Value]:
        code, sums = self._code, dict(initial)
        diagonal = cache(lambda word: code.load(a, 2 * (self._middle + word), S32))
        for column, parity, vector, operations in self._vector_words(b, tile):
            for word in reversed(tile):
                if word - column in self._present:
                    row = 2 * word + parity
                    total = [sums[row]] if row in sums else []
                    operands = (diagonal(word - column), vector, *total)
                    sums[row] = code.compute(operations[len(total)], *operands)
        return sums

    def store(self, out: Pointer, start: int, sums: Mapping[int, Value], scale: Value) -> None:
        for row in sorted(sums):
            if row % 2 == 0:
                odd = sums.get(row + 1) or self._code.constant(0)
                pair = self._code.compute(simd.scale_and_pair, sums[row], odd, scale)
                self._code.store(out, start + row, pair, S32)

    def _vector_words(
        self, b: Pointer, tile: range
    ) -> Iterator[tuple[int, int, Value, tuple[Operation, Operation]]]:
        """Odd outputs take the pairs (b[2c], b[2c + 1]), and even ones (b[2c], b[2c - 1])."""
        code = self._code
        vector = cache(lambda word: code.load(b, 2 * word, S32))
        for column in range(self._words + 1):
            if not any(word - column in self._present for word in tile):
                continue
            if column == self._words:
                yield column, 0, vector(column - 1), simd.UPPER_PRODUCT
                continue
            if column == 0:
                yield column, 0, vector(column), simd.LOWER_PRODUCT
            else:
                mixed = code.compute(simd.lower_and_upper, vector(column), vector(column - 1))
                yield column, 0, mixed, simd.DOT
            yield column, 1, vector(column), simd.CROSSED_DOT
