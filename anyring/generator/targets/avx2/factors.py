"""Products modulo x^degree - ζ in 16-bit lanes, for degree 2, 4 or 8.

`madd` multiplies two adjacent coefficients by two entries of a matrix's row, and adds them in 32
bits. So the expanded operand holds, for each pair of columns, the even rows and then the odd rows.
At degree 8 that would fill the first cache. But each pair of columns is the one before, moved down
two rows. So it holds the first pair, and what moves in from above.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache

from anyring.generator.core.bounds import INT32, Bound, Interval, require
from anyring.generator.core.ir import Pointer, Value
from anyring.generator.core.operation import operation
from anyring.generator.targets.vector.lanes import FactorProducts, VectorBuilder
from anyring.generator.targets.vector.rules import known

_ROW = 8  # lanes in 128 bits: a blend or a permutation does the same in both halves of a vector


def _bytes_of(lane: int) -> int:
    return 2 * lane | 2 * lane + 1 << 8


@operation("{out} = _mm256_madd_epi16({a}, {b})", wide=True, residues="keeps")
def pair_products(a: Interval, b: Interval) -> Interval:
    return (a * b + a * b).within(INT32)


@operation(
    "{out} = _mm256_add_epi32({total}, _mm256_madd_epi16({a}, {b}))", wide=True, residues="keeps"
)
def add_pair_products(total: Interval, a: Interval, b: Interval) -> Interval:
    return (total + a * b + a * b).within(INT32)


@operation("{out} = _mm256_shuffle_epi32({a}, {control})", residues="keeps")
def permute_pairs(a: Interval, control: int) -> Interval:
    return a


@operation("{out} = _mm256_shuffle_epi8({a}, {pattern})", residues="keeps")
def permute_lanes(a: Interval, pattern: Bound) -> Interval:
    whole_lanes = set(map(_bytes_of, range(_ROW)))
    require(set(known(pattern)) <= whole_lanes, "the pattern must move whole lanes")
    return a


@operation("{out} = _mm256_blend_epi16({a}, {b}, {mask})", residues="keeps")
def blend(a: Interval, b: Interval, mask: int) -> Interval:
    return a | b


@operation("{out} = _mm256_alignr_epi8({high}, {low}, {start})", residues="keeps")
def window(low: Interval, high: Interval, start: int) -> Interval:
    """In each half: 16 bytes of low and then high, from this one on."""
    require(start % 2 == 0 and 0 <= start <= 2 * _ROW, "the window must hold whole lanes")
    return low | high


def _expand(code: VectorBuilder, b: Value, twisted: Value, degree: int) -> Iterator[Value]:
    for first_column in (0, _ROW) if degree == _ROW else range(0, degree, 2):
        for first_row in (0, 1):
            rows, columns = range(first_row, degree, 2), (first_column, first_column + 1)
            diagonals = [row - column for row in rows for column in columns]
            diagonals = [max(d, -degree) for d in diagonals]  # no window reaches the others
            yield _entries(code, b, twisted, diagonals)


def _accumulate(
    code: VectorBuilder, total: Sequence[Value], a: Value, b: Pointer, degree: int
) -> Sequence[Value]:
    pairs = degree // 2
    stored = cache(lambda index: code.load_vector(b, index * code.width))
    for pair in range(pairs):
        # Each word takes this pair of the factor that it lies in.
        control = sum(word - word % pairs + pair << 2 * word for word in range(4))
        x = code.compute(permute_pairs, a, control) if pairs > 1 else a
        sums = []
        for odd in (0, 1):
            if degree == _ROW and pair:
                y = code.compute(window, stored(2 + odd), stored(odd), 4 * (pairs - pair))
            else:
                y = stored(2 * pair + odd)
            if total:
                sums.append(code.compute(add_pair_products, total[odd], x, y))
            else:
                sums.append(code.compute(pair_products, x, y))
        total = sums
    return total


def _entries(code: VectorBuilder, b: Value, twisted: Value, diagonals: Sequence[int]) -> Value:
    """In each factor, the matrix's entry on each diagonal d: b[d], or ζ b[degree + d] if d < 0."""
    degree = len(diagonals)
    mask = sum(1 << lane for lane in range(_ROW) if lane % degree - degree in diagonals)
    value = twisted if max(diagonals) < 0 else code.compute(blend, b, twisted, mask) if mask else b
    sources = [start + d % degree for start in range(0, _ROW, degree) for d in diagonals]
    if sources == list(range(_ROW)):
        return value
    (pattern,) = code.constants([(tuple(map(_bytes_of, sources * 2)),)])
    return code.compute(permute_lanes, value, pattern)


PAIR_PRODUCTS = FactorProducts({2: 2, 4: 4, 8: 4}, _expand, _accumulate)
