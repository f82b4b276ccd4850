"""Meanings, as in meanings.py, of the Cortex-M4's operations on parts of a word."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from anyring.generator.algebra.meanings import Meaning, Meanings, plantard, top_bits
from anyring.generator.algebra.polynomials import UNKNOWN, Residues, Scalar
from anyring.generator.algebra.words import (
    Bit,
    Bits,
    Field,
    Pair,
    Quad,
    Word,
    as_pair,
    bits_of,
    halves,
    number,
    quarters,
)
from anyring.generator.core.operation import Operation
from anyring.generator.targets.m4 import pairs, simd

# Two lanes of 16 bits.


def _of_pairs(meaning: Meaning) -> Meaning:
    return lambda ring, *words: meaning(ring, *(halves(ring, word) for word in words))


def _each_lane(meaning: Meaning) -> Meaning:
    return _of_pairs(lambda ring, *both: Pair(*map(meaning, (ring, ring), *both)))


def _paired_multiply(ring: Residues, b: Word, fraction: int, nudge: int, modulus: int) -> Pair:
    return Pair(*(plantard(ring, lane, fraction, modulus) for lane in halves(ring, b)))


def _paired_butterfly(ring: Residues, a: Word, b: Word, *constants: int) -> list[Pair]:
    (low, high), product = halves(ring, a), _paired_multiply(ring, b, *constants)
    return [
        Pair(low + product.low, high + product.high),
        Pair(low - product.low, high - product.high),
    ]


def _pair_butterfly(ring: Residues, ab: Pair, weights: Pair) -> list[Scalar]:
    first, second = ab.low * weights.low, ab.high * weights.high
    return [first + second, first - second]


def _scale_and_pair(ring: Residues, a: Pair, b: Pair, scale: Pair) -> Pair:
    return Pair(ring.wrapped(a.low * scale.low), ring.wrapped(b.low * scale.low))


def _divide_exactly(ring: Residues, a: Word, shift: int, bits: int) -> Pair:
    return Pair(*(top_bits(ring, lane, shift) for lane in halves(ring, a)))


def _sums_of_products(
    operations: Iterable[Operation], product: Callable[[Pair, Pair], Scalar], wraps: bool = False
) -> Meanings:
    def meaning(ring: Residues, a: Word, b: Word, total: Word = 0) -> Scalar:
        term = product(halves(ring, a), halves(ring, b))
        return ring.wrapped(term + halves(ring, total).low) if wraps else term + number(total)

    return dict.fromkeys(operations, meaning)


def _crosswise(a: Pair, b: Pair) -> Scalar:
    result: Scalar = a.low * b.high + a.high * b.low
    return result


_OF_PAIRS: Meanings = {
    "paired_add": _each_lane(lambda _, a, b: a + b),
    "paired_subtract": _each_lane(lambda _, a, b: a - b),
    "paired_multiply": _paired_multiply,
    "paired_butterfly": _paired_butterfly,
    "paired_canonical": _each_lane(lambda ring, a, modulus: ring.only_if_divides(modulus, a)),
    "pair_up": lambda _, low, high: Pair(number(low), number(high)),
    "pair_butterfly": _of_pairs(_pair_butterfly),
    **_sums_of_products(pairs.LOW_BY_LOW, lambda a, b: a.low * b.low),
    **_sums_of_products(pairs.HIGH_BY_HIGH, lambda a, b: a.high * b.high),
    **_sums_of_products(pairs.LOW_BY_HIGH, lambda a, b: a.low * b.high),
    **_sums_of_products(pairs.CROSSWISE, _crosswise),
    **_sums_of_products(pairs.DOT, lambda a, b: a.low * b.low + a.high * b.high),
    **dict.fromkeys(("pair_at_most", "already_centred_pair"), lambda ring, a, _: halves(ring, a)),
    "uadd16": _each_lane(lambda ring, a, b: ring.wrapped(a + b)),
    "usub16": _each_lane(lambda ring, a, b: ring.wrapped(a - b)),
    "as_halves": as_pair,
    "lower_and_upper": _of_pairs(lambda _, a, b: Pair(a.low, b.high)),
    "scale_and_pair": _of_pairs(_scale_and_pair),
    "divide_exactly": _divide_exactly,
    **_sums_of_products(simd.DOT, lambda a, b: a.low * b.low + a.high * b.high, wraps=True),
    **_sums_of_products(simd.CROSSED_DOT, _crosswise, wraps=True),
    **_sums_of_products(simd.LOWER_PRODUCT, lambda a, b: a.low * b.low, wraps=True),
    **_sums_of_products(simd.UPPER_PRODUCT, lambda a, b: a.high * b.high, wraps=True),
}

# Four bytes.


def _each_byte(meaning: Meaning) -> Meaning:
    return lambda ring, *words: Quad(map(meaning, [ring] * 4, *map(quarters, words)))


def _multiply_bytes(ring: Residues, low: Word, high: Word, a: Word, b: Word) -> list[Quad]:
    sums = [x + y for x, y in zip(quarters(low), quarters(high), strict=True)] + [0] * 4
    for i, x in enumerate(quarters(a)):
        for j, y in enumerate(quarters(b)):
            sums[i + j] += x * y
    return [Quad(sums[:4]), Quad(sums[4:])]


def _add_straddling(ring: Residues, total: Word, low: Word, high: Word) -> Quad:
    straddling = (*quarters(low)[1:], quarters(high)[0])
    return Quad(x + y for x, y in zip(quarters(total), straddling, strict=True))


def _of_digits(modulus: int) -> Meanings:
    def reduced(ring: Residues, a: Scalar, *_: Scalar) -> Scalar:
        return ring.only_if_divides(modulus, a)

    return {
        f"shrink_modulo_{modulus}": _each_byte(reduced),
        f"subtract_modulo_{modulus}": _each_byte(lambda ring, a, b: reduced(ring, a - b)),
        f"halves_modulo_{modulus}": _each_lane(reduced),
    }


_OF_BYTES: Meanings = {
    "multiply_bytes": _multiply_bytes,
    "add_bytes": _each_byte(lambda _, a, b: a + b),
    "add_straddling": _add_straddling,
    "halves_to_bytes": _of_pairs(lambda _, low, high: Quad((*low, *high))),
    "bytes_to_halves": lambda _, a: [Pair(*quarters(a)[:2]), Pair(*quarters(a)[2:])],
    **_of_digits(3),
    **_of_digits(4),
}

# Bits.


def _shifted_left(word: Word, shift: int) -> Bits:
    return Bits.padded([*[0] * shift, *bits_of(word)])


def _either(x: Bit, y: Bit) -> Bit:
    return y if x == 0 else x if y == 0 else None


def _masked(ring: Residues, a: Word, mask: int) -> Bits:
    return Bits(bit if mask >> k & 1 else 0 for k, bit in enumerate(bits_of(a)))


def _unsigned_field(ring: Residues, a: Word, position: int, width: int) -> Word:
    if position == 0 and isinstance(a, Scalar):
        return Field(ring.only_if_divides(1 << width, a), width, is_signed=False)
    return Bits.padded(bits_of(a)[position : position + width])


def _signed_field(ring: Residues, a: Word, position: int, width: int) -> Word:
    if isinstance(a, Bits | Field):
        field = bits_of(a)[position : position + width]
        return Bits.padded(field, field[-1])
    return top_bits(ring, halves(ring, a).low, position) if position + width == 16 else UNKNOWN


_OF_BITS: Meanings = {
    "lsl": lambda _, a, shift: _shifted_left(a, shift),
    "lsr": lambda _, a, shift: Bits.padded(bits_of(a)[shift:]),
    "orr": lambda _, a, b, shift: Bits(map(_either, bits_of(a), _shifted_left(b, shift))),
    "pkhbt": lambda _, a, b, shift: Bits(bits_of(a)[:16] + _shifted_left(b, shift)[16:]),
    "keep_top_bits": _masked,
    "keep_low_fields": _masked,
    "unsigned_field": _unsigned_field,
    "signed_field": _signed_field,
}

OF_WORDS: Meanings = {"as_residue": lambda _, a, modulus: a} | _OF_PAIRS | _OF_BYTES | _OF_BITS
