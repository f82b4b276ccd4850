"""The forms that a word can take: one number, lanes of numbers, or bits of numbers.

A word that is read in another form than it has is unknown, unless the two surely agree.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from anyring.generator.core.bounds import centre
from anyring.generator.core.integers import HALFWORD
from anyring.generator.core.operation import Meaning, of_words
from anyring.generator.core.polynomials import UNKNOWN, Residues, Scalar

Word = Any  # a Scalar, or one of the forms below


class Pair(NamedTuple):
    """The two signed 16-bit lanes of a word."""

    low: Word
    high: Word


class Quad(tuple[Scalar, ...]):
    """The four unsigned bytes of a word, lowest first."""


@dataclass(frozen=True)
class Quotient:
    """The top bits of a 16-bit lane, from `shift` up. It can only be stored."""

    lane: Scalar
    shift: int


@dataclass(eq=False, slots=True)
class Field:
    """A number that is known to fit in so many bits."""

    value: Scalar
    width: int
    is_signed: bool = True

    def bits(self, count: int) -> list[Bit]:
        own: list[Bit] = [(self, k) for k in range(self.width)]
        return [*own, *[own[-1] if self.is_signed else 0] * count][:count]


Bit = tuple[Field, int] | int | None  # a bit of a field, 0 or 1, or one that is not known


class Bits(tuple[Bit, ...]):
    """The 32 bits of a word, lowest first."""

    @staticmethod
    def padded(low: Sequence[Bit], filler: Bit = 0) -> Bits:
        return Bits([*low, *[filler] * 32][:32])


def bits_of(word: Word) -> Bits:
    if isinstance(word, Field):
        return Bits(word.bits(32))
    if isinstance(word, int):
        return Bits((word >> k) & 1 for k in range(32))
    return word if isinstance(word, Bits) else Bits.padded([], None)


def _number_in(bits: Sequence[Bit]) -> Scalar:
    """As a signed number. That is known if the bits are zeros, and then all of one field."""
    zeros = next((k for k, bit in enumerate(bits) if bit != 0), None)
    if zeros is None:
        return 0
    lowest, rest = bits[zeros], list(bits[zeros:])
    if not isinstance(lowest, tuple):
        return UNKNOWN
    field, _ = lowest
    has_room = field.width + (not field.is_signed) <= len(rest)
    return field.value * (1 << zeros) if has_room and rest == field.bits(len(rest)) else UNKNOWN


def number(word: Word) -> Scalar:
    if isinstance(word, Scalar):
        return word
    if isinstance(word, Field):
        return word.value
    return _number_in(word) if isinstance(word, Bits) else UNKNOWN


def halves(ring: Residues, word: Word) -> Pair:
    if isinstance(word, Pair):
        return Pair(number(word.low), number(word.high))
    if isinstance(word, int):
        return Pair(centre(word, HALFWORD), centre(word >> 16, HALFWORD))
    if isinstance(word, Bits):
        return Pair(_number_in(word[:16]), _number_in(word[16:]))
    if isinstance(word, Field) and word.width + (not word.is_signed) <= 16:
        return Pair(word.value, UNKNOWN)
    return Pair(ring.wrapped(number(word)), UNKNOWN)


def as_pair(ring: Residues, word: Word) -> Pair:
    """Like `halves`, for lanes that are only to be stored, and so may be quotients."""
    return word if isinstance(word, Pair) else halves(ring, word)


def quarters(word: Word) -> Quad:
    if isinstance(word, int):
        return Quad((word >> k) & 255 for k in range(0, 32, 8))
    if isinstance(word, Field) and word.width <= 8 and not word.is_signed:
        return Quad((word.value, 0, 0, 0))
    return word if isinstance(word, Quad) else Quad([UNKNOWN] * 4)


def top_bits(ring: Residues, lane: Scalar, shift: int) -> Word:
    return Quotient(lane, shift) if ring.modulus == HALFWORD else UNKNOWN


def of_pairs(function: Callable[..., Word]) -> Meaning:
    """The function sees each operand as a Pair."""
    return of_words(lambda ring, *words: function(ring, *(halves(ring, word) for word in words)))


def in_each_half(function: Callable[..., Word]) -> Meaning:
    return of_pairs(lambda ring, *pairs: Pair(*map(function, [ring] * 2, *pairs)))


def in_each_byte(function: Callable[..., Scalar]) -> Meaning:
    return of_words(lambda ring, *words: Quad(map(function, [ring] * 4, *map(quarters, words))))


def bytes_of(bits: Sequence[Bit]) -> list[Bits]:
    return [Bits.padded(bits[at : at + 8]) for at in range(0, len(bits), 8)]


def packed(values: Sequence[Word], width: int, is_signed: bool = True) -> list[Bits]:
    """The bytes of a little-endian string of fields."""
    fields = (Field(number(value), width, is_signed) for value in values)
    return bytes_of([bit for field in fields for bit in field.bits(width)])


def paired(values: Sequence[Word]) -> list[Pair]:
    return [*map(Pair, values[::2], values[1::2])]


def unpaired(ring: Residues, words: Sequence[Word]) -> list[Scalar]:
    return [lane for word in words for lane in halves(ring, word)]
