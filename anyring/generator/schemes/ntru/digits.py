"""Products modulo 3 or 4 in x^n - 1, with four coefficients to a word.

One `umaal` is then 16 multiplications. No byte may carry into the next, and the checker follows
every byte to see that none does.
"""

from __future__ import annotations

from functools import cache

from anyring.generator.core.bounds import Bound, Interval, Lanes, require
from anyring.generator.core.check import Proof, check
from anyring.generator.core.ir import S16, S32, U8, Builder, Pointer
from anyring.generator.core.operation import operation
from anyring.generator.targets.m4 import simd
from anyring.generator.targets.scalar import add

_ROW_WORDS = 5  # of b, each with its carry: with a word of a and one of the sum, 12 registers
_UNROLL = 17


def _bytes(word: Bound) -> tuple[int, ...]:
    """The most that each byte can be."""
    if isinstance(word, Lanes):
        require(len(word.lanes) == 4, "expected four bytes")
        return tuple(lane.high for lane in word.lanes)
    return tuple(word.value.to_bytes(4, "little"))


def _at_most(*highs: int) -> Lanes:
    require(max(highs) < 256, f"a byte may reach {max(highs)}, and carry")
    return Lanes(tuple(Interval(0, high) for high in highs))


@operation("umaal {low}, {high}, {a}, {b}", results="low high")
@cache
def multiply_bytes(low: Bound, high: Bound, a: Bound, b: Bound) -> tuple[Lanes, Lanes]:
    sums = [x + y for x, y in zip(_bytes(low), _bytes(high), strict=True)] + [0] * 4
    for i, x in enumerate(_bytes(a)):
        for j, y in enumerate(_bytes(b)):
            sums[i + j] += x * y
    return _at_most(*sums[:4]), _at_most(*sums[4:])


@operation(
    "and {top}, {a}, #0xF0F0F0F0", "sub {out}, {a}, {top}", "add {out}, {out}, {top}, lsr #4"
)
def shrink_modulo_3(a: Bound) -> Lanes:
    """16 is 1 modulo 3, so a byte is congruent to the sum of its halves."""
    return _at_most(*(15 + (high >> 4) for high in _bytes(a)))


@operation("and {out}, {a}, #0x03030303")
def shrink_modulo_4(a: Bound) -> Lanes:
    return _at_most(3, 3, 3, 3)


@operation("mov {out}, #0")
def zero() -> Interval:
    return Interval.exactly(0)


def digit_multiplier(name: str, n: int, modulus: int) -> Proof:
    """Modulo 3 the operands must be 0, 1 or 2. Modulo 4 only their low two bits are read."""
    code = Builder(
        name, f"out is congruent to a b modulo ({modulus}, x^{n} - 1). It may be a or b."
    )
    out = code.argument("out", S16, n)
    holds = Interval(0, 2) if modulus == 3 else S16.range
    # Two rows of products modulo 3 fit in a byte, and only one modulo 4.
    rows_at_once, shrink = (2, shrink_modulo_3) if modulus == 3 else (1, shrink_modulo_4)
    words, step = -(-n // 4), rows_at_once * _ROW_WORDS
    passes = -(-words // step)
    a = _digits(code, code.argument("a", S16, n, holds), words, modulus)
    b = _digits(code, code.argument("b", S16, n, holds), passes * step, modulus)
    sums = code.scratch("sums", U8, 4 * (words + passes * step))
    for word in code.each(range(words), {sums: 4}, unroll=16):
        code.store(sums, 4 * word, code.constant(0), S32)

    with code.loop(passes, {b: 4 * step, sums: 4 * step}, f"{step} words of b"):
        for first in range(0, step, _ROW_WORDS):
            row = [code.load(b, 4 * (first + k), S32) for k in range(_ROW_WORDS)]
            carries = [code.compute(zero) for _ in row]
            for word in code.each(range(words), {a: 4, sums: 4}, _UNROLL):
                total, digits = (
                    code.load(sums, 4 * (first + word), S32),
                    code.load(a, 4 * word, S32),
                )
                for low, high, factor in zip([total, *carries], carries, row, strict=False):
                    code.update(multiply_bytes, low, high, digits, factor)
                code.mark("rows", total)
                is_last = first + _ROW_WORDS == step
                code.store(
                    sums, 4 * (first + word), code.compute(shrink, total) if is_last else total, S32
                )
            for k, carry in enumerate(carries):
                code.store(sums, 4 * (first + words + k), code.compute(shrink, carry), S32)

    folded = sums.fork()
    for index in code.each(range(n - 1), {out: 1, folded: 1}, unroll=8):
        halves = code.load(folded, index), code.load(folded, n + index)
        code.store(out, index, code.compute(add, *halves))
    code.store(out, n - 1, code.load(folded, n - 1))
    return check(code.kernel)


def _digits(code: Builder, poly: Pointer, words: int, modulus: int) -> Pointer:
    """The coefficients as bytes, padded with zeros."""
    digits, n = code.scratch(f"{poly.buffer.name}_digits", U8, 4 * words), poly.buffer.count
    for index in code.each(range(n), {poly: 1, digits: 1}, unroll=8):
        value = code.load(poly, index)
        code.store(
            digits, index, code.compute(simd.unsigned_field, value, 0, 2) if modulus == 4 else value
        )
    for word in range(n, 4 * words):
        code.store(digits, word, code.constant(0))
    return digits.fork()
