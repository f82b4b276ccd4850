"""What the checker knows about a value, and the rules for modular multiplication."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass


class BoundError(ValueError):
    """An operation's needs are not met, so the kernel must not be emitted."""


class Overflow(BoundError):
    """A value is too large. Reducing an operand first may cure it."""


@dataclass(frozen=True, slots=True)
class Interval:
    """The integers from low to high. One that holds a single integer is a known constant."""

    low: int
    high: int

    @staticmethod
    def exactly(value: int) -> Interval:
        return Interval(value, value)

    @staticmethod
    def around_zero(magnitude: int) -> Interval:
        return Interval(-magnitude, magnitude)

    @staticmethod
    def signed(bits: int) -> Interval:
        return Interval(-(1 << (bits - 1)), (1 << (bits - 1)) - 1)

    @staticmethod
    def unsigned(bits: int) -> Interval:
        return Interval(0, (1 << bits) - 1)

    @property
    def magnitude(self) -> int:
        return max(-self.low, self.high)

    @property
    def value(self) -> int:
        if self.low != self.high:
            raise BoundError(f"expected a known constant, not {self}")
        return self.low

    def __add__(self, other: Interval) -> Interval:
        return Interval(self.low + other.low, self.high + other.high)

    def __sub__(self, other: Interval) -> Interval:
        return Interval(self.low - other.high, self.high - other.low)

    def __mul__(self, other: Interval) -> Interval:
        corners = (
            self.low * other.low,
            self.low * other.high,
            self.high * other.low,
            self.high * other.high,
        )
        return Interval(min(corners), max(corners))

    def __or__(self, other: Interval) -> Interval:
        return Interval(min(self.low, other.low), max(self.high, other.high))

    def __le__(self, other: Interval) -> bool:
        return other.low <= self.low and self.high <= other.high

    def __str__(self) -> str:
        return f"±{self.high}" if self.low == -self.high else f"[{self.low}, {self.high}]"

    def within(self, limit: Interval) -> Interval:
        if self.low < limit.low or self.high > limit.high:
            raise Overflow(f"{self} does not fit in {limit}")
        return self

    def fitting(self, bits: int) -> Interval:
        return self.within(_SIGNED[bits])


@dataclass(frozen=True, slots=True)
class Lanes:
    """A word that is used as several narrow integers, or a vector of constants. Lowest first."""

    lanes: tuple[Interval, ...]


Bound = Interval | Lanes

INT16, INT32, INT64 = Interval.signed(16), Interval.signed(32), Interval.signed(64)
_SIGNED = {16: INT16, 32: INT32, 64: INT64}
ANY_WORD = INT32
ANY_PAIR = Lanes((INT16, INT16))


def hull(bounds: Iterable[Bound]) -> Interval:
    """The least interval that holds every integer and every lane."""
    parts = [part for b in bounds for part in (b.lanes if isinstance(b, Lanes) else (b,))]
    return Interval(min(part.low for part in parts), max(part.high for part in parts))


def halves(word: Bound) -> tuple[Interval, Interval]:
    """The two signed halves of a word, lower first."""
    if isinstance(word, Lanes):
        return (word.lanes[0], word.lanes[1]) if len(word.lanes) == 2 else (INT16, INT16)
    if word.low == word.high:
        low, high = centre(word.low, 1 << 16), centre(word.low >> 16, 1 << 16)
        return Interval.exactly(low), Interval.exactly(high)
    return (word, Interval(-1, 0)) if word <= INT16 else (INT16, INT16)


def centre(value: int, modulus: int) -> int:
    """The representative in [-modulus/2, modulus/2)."""
    return (value + modulus // 2) % modulus - modulus // 2


def centred(modulus: int) -> Interval:
    return Interval(-(modulus // 2), (modulus - 1) // 2)


def require(condition: bool, need: str) -> None:
    if not condition:
        raise BoundError(need)


def montgomery(product: Interval, modulus: int, bits: int) -> Interval:
    """(product - t modulus) / 2^bits, for the signed t of `bits` bits that makes it exact."""
    return Interval.around_zero((product.magnitude + (modulus << (bits - 1))) >> bits)


def barrett(
    value: Interval, reciprocal: int, modulus: int, shift: int, factor: int = 1
) -> Interval:
    """value factor - modulus round(value reciprocal / 2^shift), for any reciprocal."""
    error = abs(reciprocal * modulus - (factor << shift))
    return Interval.around_zero((value.magnitude * error + (modulus << (shift - 1))) >> shift)


def plantard(value: Interval, fraction: int, modulus: int, bits: int) -> Interval:
    """The centred residue of ζ value, where fraction is about ζ 2^bits / modulus.

    value × fraction, kept to 32 bits after the point, is that residue over the modulus, but for
    the two errors below. Multiplying back and rounding removes them, while they stay under 1/2.
    """
    require(modulus % 2 == 1, "the modulus must be odd")
    error = abs(centre(fraction * modulus, 1 << bits))
    rounding = modulus << (bits - 33) if bits > 32 else 0
    if value.magnitude * error + rounding >= 1 << (bits - 1):
        raise Overflow(f"{value} is too large for a fraction of {bits} bits")
    return Interval.around_zero(modulus // 2)
