"""Reading and writing little-endian strings of equal bit fields, a word at a time."""

from __future__ import annotations

from math import gcd

from anyring.generator.ir import S32, Builder, Pointer, Value
from anyring.generator.m4 import simd


def period(*widths: int) -> int:
    """The fewest fields that fill whole words, at each of these widths."""
    return 32 // gcd(32, *widths)


class Reader:
    """Fields of a byte array. Make one for each loop body, since it remembers its loads."""

    def __init__(self, code: Builder, array: Pointer, width: int) -> None:
        self._code, self._array, self.width = code, array, width
        self._words: dict[int, Value] = {}

    def _word(self, index: int) -> Value:
        if index not in self._words:
            self._words[index] = self._code.load(self._array, 4 * index, S32)
        return self._words[index]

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
        mask = self._code.constant(simd.pair(*[-1 << (16 - self.width)] * 2))
        return self._code.compute(simd.keep_top_bits, self.pair(low, high, 16 - self.width), mask)


class Writer:
    """Appends fields to a byte array, from a word boundary on. Only whole words are stored."""

    def __init__(self, code: Builder, array: Pointer, width: int, index: int = 0) -> None:
        self._code, self._array, self.width = code, array, width
        self._position = index * width
        self._pending: Value | None = None

    def append(self, value: Value, position: int) -> None:
        """Append the field at this position of a word."""
        code, (word, start) = self._code, divmod(self._position, 32)
        field = code.compute(simd.unsigned_field, value, position, self.width)
        filled = code.compute(simd.or_left, self._pending, field, start) if self._pending else field
        self._pending = filled
        self._position += self.width
        if start + self.width >= 32:
            code.store(self._array, 4 * word, filled, S32)
            spills = start + self.width > 32
            self._pending = code.compute(simd.shift_right, field, 32 - start) if spills else None
