"""Operations on four small digits to a word. Each rule sees that no byte carries into the next."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from anyring.generator.core.bounds import Bound, Interval, Lanes, require
from anyring.generator.core.ir import U8
from anyring.generator.core.operation import Meaning, of_numbers, of_words, operation
from anyring.generator.core.polynomials import Residues
from anyring.generator.core.words import (
    Pair,
    Quad,
    Word,
    in_each_byte,
    in_each_half,
    of_pairs,
    quarters,
)

THIRD = 171  # 2^9 / 3, rounded up


def _bytes(word: Bound) -> tuple[int, ...]:
    """The most that each byte can be."""
    if isinstance(word, Lanes):
        require(len(word.lanes) == 4, "expected four bytes")
        return tuple(lane.high for lane in word.lanes)
    require(word.low >= 0 and word.high < 256, "expected four bytes, or one")
    return word.high, 0, 0, 0


def _at_most(*highs: int) -> Lanes:
    require(max(highs) < 256, f"a byte may reach {max(highs)}, and carry")
    return Lanes(tuple(Interval(0, high) for high in highs))


def _modulo(modulus: int) -> Callable[..., Word]:
    return lambda ring, a, *_: ring.only_if_divides(modulus, a)


def _differences(modulus: int) -> Meaning:
    return in_each_byte(lambda ring, a, b: ring.only_if_divides(modulus, a - b))


def _multiplied(ring: Residues, low: Word, high: Word, a: Word, b: Word) -> list[Quad]:
    sums = [x + y for x, y in zip(quarters(low), quarters(high), strict=True)] + [0] * 4
    for i, x in enumerate(quarters(a)):
        for j, y in enumerate(quarters(b)):
            sums[i + j] += x * y
    return [Quad(sums[:4]), Quad(sums[4:])]


@operation("umaal {low}, {high}, {a}, {b}", results="low high", meaning=of_words(_multiplied))
@cache
def multiply_bytes(low: Bound, high: Bound, a: Bound, b: Bound) -> tuple[Lanes, Lanes]:
    """low + high + a b, for polynomials of four bytes each. The result has eight."""
    sums = [x + y for x, y in zip(_bytes(low), _bytes(high), strict=True)] + [0] * 4
    for i, x in enumerate(_bytes(a)):
        for j, y in enumerate(_bytes(b)):
            sums[i + j] += x * y
    return _at_most(*sums[:4]), _at_most(*sums[4:])


@operation(
    "and {top}, {a}, #0xF0F0F0F0",
    "sub {out}, {a}, {top}",
    "add {out}, {out}, {top}, lsr #4",
    meaning=in_each_byte(_modulo(3)),
)
def shrink_modulo_3(a: Bound) -> Lanes:
    """16 is 1 modulo 3, so a byte is congruent to the sum of its halves."""
    return _at_most(*(15 + (high >> 4) for high in _bytes(a)))


@operation("and {out}, {a}, #0x03030303", meaning=in_each_byte(_modulo(4)))
def shrink_modulo_4(a: Bound) -> Lanes:
    """Each of four bytes, modulo 4."""
    return _at_most(3, 3, 3, 3)


@operation("mov {out}, #0", meaning=of_numbers(lambda _: 0))
def zero() -> Interval:
    """A zero that may be overwritten."""
    return Interval.exactly(0)


@operation("add {out}, {a}, {b}", meaning=in_each_byte(lambda _, a, b: a + b))
def add_bytes(a: Bound, b: Bound) -> Lanes:
    """a + b in each of four bytes."""
    return _at_most(*(x + y for x, y in zip(_bytes(a), _bytes(b), strict=True)))


def _straddling(ring: Residues, total: Word, low: Word, high: Word) -> Quad:
    straddling = (*quarters(low)[1:], quarters(high)[0])
    return Quad(x + y for x, y in zip(quarters(total), straddling, strict=True))


@operation(
    "add {part}, {total}, {low}, lsr #8",
    "add {out}, {part}, {high}, lsl #24",
    meaning=of_words(_straddling),
)
def add_straddling(total: Bound, low: Bound, high: Bound) -> Lanes:
    """Adds the four bytes that start at the second of `low`."""
    straddling = (*_bytes(low)[1:], _bytes(high)[0])
    return _at_most(*(x + y for x, y in zip(_bytes(total), straddling, strict=True)))


@operation(
    "usub8 {out}, {a}, {b}",
    "and {borrows}, {out}, #0x04040404",
    "and {out}, {out}, #0x03030303",
    "sub {out}, {out}, {borrows}, lsr #2",
    meaning=_differences(3),
)
def subtract_modulo_3(a: Bound, b: Bound) -> Lanes:
    """a - b modulo 3, in each of four bytes."""
    require(max(*_bytes(a), *_bytes(b)) <= 2, "an operand is not a trit")
    return _at_most(2, 2, 2, 2)


@operation("usub8 {out}, {a}, {b}", "and {out}, {out}, #0x03030303", meaning=_differences(4))
def subtract_modulo_4(a: Bound, b: Bound) -> Lanes:
    """a - b modulo 4, in each of four bytes."""
    return _at_most(3, 3, 3, 3)


@operation(
    "mul {thirds}, {a}, {third}",
    "and {thirds}, {thirds}, #0xFE00FE00",
    "sub {out}, {a}, {thirds}, lsr #9",
    "sub {out}, {out}, {thirds}, lsr #8",
    meaning=in_each_half(_modulo(3)),
)
def halves_modulo_3(a: Lanes, third: Interval) -> Lanes:
    """Each of two lanes, modulo 3. `third` is 2^9 / 3, rounded up."""
    require(third.value == THIRD and all(half <= U8.range for half in a.lanes), "not two bytes")
    return Lanes((Interval(0, 2),) * 2)


@operation("and {out}, {a}, #0x00030003", meaning=in_each_half(_modulo(4)))
def halves_modulo_4(a: Bound) -> Lanes:
    """Each of two lanes, modulo 4."""
    return Lanes((Interval(0, 3),) * 2)


@operation(
    "pkhbt {even}, {low}, {high}, lsl #16",
    "pkhtb {odd}, {high}, {low}, asr #16",
    "orr {out}, {even}, {odd}, lsl #8",
    meaning=of_pairs(lambda _, low, high: Quad((*low, *high))),
)
def halves_to_bytes(low: Lanes, high: Lanes) -> Lanes:
    """Two words of two lanes each, as four bytes."""
    halves = (*low.lanes, *high.lanes)
    require(len(halves) == 4 and min(half.low for half in halves) >= 0, "expected unsigned halves")
    return _at_most(*(half.high for half in halves))


@operation(
    "uxtb16 {even}, {a}",
    "uxtb16 {odd}, {a}, ror #8",
    "pkhbt {low}, {even}, {odd}, lsl #16",
    "pkhtb {high}, {odd}, {even}, asr #16",
    results="low high",
    meaning=of_words(lambda _, a: [Pair(*quarters(a)[:2]), Pair(*quarters(a)[2:])]),
)
def bytes_to_halves(a: Bound) -> tuple[Lanes, Lanes]:
    """Four bytes, as two words of two lanes each."""
    halves = tuple(Interval(0, high) for high in _bytes(a))
    return Lanes(halves[:2]), Lanes(halves[2:])
