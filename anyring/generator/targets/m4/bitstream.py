"""Reading and writing little-endian strings of equal bit fields, a word at a time."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from math import gcd

from anyring.generator.core.integers import ceil_div
from anyring.generator.core.ir import S32, U8, U16, Builder, Kind, Pointer, Value
from anyring.generator.targets.m4 import simd


def period(*widths: int, unit: int = 32) -> int:
    """The fewest fields that fill whole words, or whole units of fewer bits, at each width."""
    return unit // gcd(unit, *widths)


def each_field(code: Builder, count: int, bits: Mapping[Pointer, int]) -> Iterator[int]:
    """Like Builder.each, for arrays that spend this many bits on each field."""
    group = period(*bits.values())
    strides = {p: group * width // (8 * p.buffer.kind.size) for p, width in bits.items()}
    for first in code.each(range(0, count - group + 1, group), strides):
        yield from range(first, first + group)
    yield from range(count - count % group, count)


def _piece(fields: int | None, width: int) -> Kind:
    """The widest access that stays aligned, in a loop that moves on by this many fields."""
    return {4: S32, 2: U16, 1: U8}[gcd(4, (fields or 0) * width // 8)]


class Reader:
    """Fields of a byte array. Make one for each loop body, since it remembers its loads."""

    def __init__(self, code: Builder, array: Pointer, width: int, reach: int | None = None) -> None:
        """`reach` is how many fields are left in a loop's last pass, if that ends within a word."""
        self._code, self._array, self.width = code, array, width
        self._bytes = reach * width // 8 if reach else array.buffer.count
        self._piece = _piece(reach, width)
        self._words: dict[int, Value] = {}

    def _word(self, index: int) -> Value:
        if index not in self._words:
            self._words[index] = self._load(4 * index)
        return self._words[index]

    def _load(self, start: int) -> Value:
        code, present = self._code, self._bytes - start
        piece = self._piece if present >= self._piece.size else U8
        word = code.load(self._array, start, piece)
        for k in range(piece.size, min(present, 4), piece.size):
            word = code.compute(simd.or_left, word, code.load(self._array, start + k, piece), 8 * k)
        return word

    def locate(self, index: int, bits: int | None = None) -> tuple[Value, int]:
        """A word that holds the lowest bits of the field, and their position in it."""
        word, position = divmod(index * self.width, 32)
        if position + (bits or self.width) <= 32:
            return self._word(word), position
        return self.placed(index, 0), 0

    def placed(self, index: int, position: int) -> Value:
        """The field at this position of a word whose other bits are arbitrary."""
        code, (word, start) = self._code, divmod(index * self.width, 32)
        value = self._word(word)
        if start != position:
            shift = simd.shift_right if start > position else simd.shift_left
            value = code.compute(shift, value, abs(start - position))
        if start + self.width > 32:
            value = code.compute(simd.or_left, value, self._word(word + 1), 32 - start + position)
        return value

    def pair(self, low: int, high: int, position: int) -> Value:
        """Two fields, at this position of two lanes whose other bits are arbitrary."""
        first, (word, start) = self.placed(low, position), divmod(high * self.width, 32)
        if start <= 16 + position and start + self.width <= 32:
            second, shift = self._word(word), 16 + position - start
        else:
            second, shift = self.placed(high, 16 + position), 0
        return self._code.compute(simd.join_halves, first, second, shift)

    def top_pair(self, low: int, high: int) -> Value:
        """Two fields, each times 2^(16 - width) in a signed lane: centred, at no cost."""
        mask = simd.in_both_lanes(self._code, -1 << (16 - self.width), "the mask of a field")
        return self._code.compute(simd.keep_top_bits, self.pair(low, high, 16 - self.width), mask)


class Writer:
    """Appends fields to a byte array, from a word boundary on."""

    def __init__(
        self, code: Builder, array: Pointer, width: int, index: int = 0, group: int | None = None
    ) -> None:
        """`group` is how many fields one pass of a loop writes, if that ends within a word."""
        self._piece = _piece(group, width)
        self._code, self._array, self.width = code, array, width
        self._position = index * width
        self._pending: Value | None = None

    def seek(self, index: int) -> None:
        """Skip the fields that the other passes of a loop have written."""
        self._position = index * self.width

    def append(self, value: Value, position: int) -> None:
        """Append the field at this position of a word."""
        self._append(self._code.compute(simd.unsigned_field, value, position, self.width))

    def append_whole(self, value: Value) -> None:
        """Append a value that is known to fit the field."""
        self._append(self._code.compute(simd.fits_field, value, self.width))

    def _append(self, field: Value) -> None:
        code, (word, start) = self._code, divmod(self._position, 32)
        filled = code.compute(simd.or_left, self._pending, field, start) if self._pending else field
        self._pending = filled
        self._position += self.width
        if start + self.width >= 32:
            self._store(word, filled, 4)
            spills = start + self.width > 32
            self._pending = code.compute(simd.shift_right, field, 32 - start) if spills else None

    def finish(self) -> None:
        """Store the bytes of a last, partial word. Its unused bits are zero."""
        word, bits = divmod(self._position, 32)
        if bits:
            assert self._pending is not None
            self._store(word, self._pending, ceil_div(bits, 8))

    def _store(self, word: int, value: Value, length: int) -> None:
        piece = self._piece if length >= self._piece.size else U8
        for k in range(0, length, piece.size):
            part = value
            if piece != S32:
                part = self._code.compute(simd.unsigned_field, value, 8 * k, 8 * piece.size)
            self._code.store(self._array, 4 * word + k, part, piece)
