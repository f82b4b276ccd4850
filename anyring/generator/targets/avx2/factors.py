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
from anyring.generator.core.lanes import ShortFactors, VectorBuilder
from anyring.generator.core.operation import of_vectors, operation
from anyring.generator.core.polynomials import Residues
from anyring.generator.core.vector import Each, known, lane_products, lane_sums, widened

_ROW = 8  # lanes in 128 bits: a blend or a permutation does the same in both halves of a vector
_LANES = 16


def _bytes_of(lane: int) -> int:
    return 2 * lane + 256 * (2 * lane + 1)


def adjacent_sums(a: Each, b: Each) -> Each:
    products = lane_products(a, b, _LANES)
    return lane_sums(products[::2], products[1::2])


@operation(
    "{total} = _mm256_madd_epi16({a}, {b})",
    results="total",
    wide=True,
    residues="keeps",
    meaning=of_vectors(lambda _, a, b: [adjacent_sums(a, b)]),
)
def pair_products(a: Interval, b: Interval) -> Interval:
    """In each 32-bit lane, the sum of the products of its two halves."""
    return (a * b + a * b).within(INT32)


@operation(
    "{total} = _mm256_add_epi32({total}, _mm256_madd_epi16({a}, {b}))",
    results="total",
    wide=True,
    residues="keeps",
    cost=2,
    meaning=of_vectors(lambda _, total, a, b: [lane_sums(total, adjacent_sums(a, b))]),
)
def add_pair_products(total: Interval, a: Interval, b: Interval) -> Interval:
    """Adds to each 32-bit lane the products of its two halves."""
    return (total + a * b + a * b).within(INT32)


def _gathered(a: Each, sources: Each) -> list[Each]:
    """Each lane comes from this lane of its own 128 bits."""
    a, sources = widened(a, _LANES), widened(sources, _LANES)
    return [[a[k - k % _ROW + source] for k, source in enumerate(sources)]]


def _permuted_pairs(ring: Residues, a: Each, control: Each) -> list[Each]:
    words = [(control[0] >> shift) & 3 for shift in (0, 2, 4, 6)]
    return _gathered(a, [2 * word + half for word in words for half in (0, 1)])


@operation(
    "{out} = _mm256_shuffle_epi32({a}, {control})",
    residues="keeps",
    meaning=of_vectors(_permuted_pairs),
)
def permute_pairs(a: Interval, control: int) -> Interval:
    """In each half of a vector, two bits of `control` choose each pair of lanes."""
    return a


@operation(
    "{out} = _mm256_shuffle_epi8({a}, {pattern})",
    residues="keeps",
    meaning=of_vectors(lambda _, a, pattern: _gathered(a, [word % 256 // 2 for word in pattern])),
)
def permute_lanes(a: Interval, pattern: Bound) -> Interval:
    """In each half of a vector, the pattern gives the two bytes of each lane."""
    whole_lanes = set(map(_bytes_of, range(_ROW)))
    require(set(known(pattern)) <= whole_lanes, "the pattern must move whole lanes")
    return a


def _blended(ring: Residues, a: Each, b: Each, mask: Each) -> list[Each]:
    a, b = widened(a, _LANES), widened(b, _LANES)
    return [[b[k] if mask[0] & (1 << (k % _ROW)) else a[k] for k in range(_LANES)]]


@operation(
    "{out} = _mm256_blend_epi16({a}, {b}, {mask})", residues="keeps", meaning=of_vectors(_blended)
)
def blend(a: Interval, b: Interval, mask: int) -> Interval:
    """In each half of a vector: b in the lanes whose bit is set, and otherwise a."""
    return a | b


def _window(ring: Residues, low: Each, high: Each, start: Each) -> list[Each]:
    low, high, first = widened(low, _LANES), widened(high, _LANES), start[0] // 2
    halves = (low[k : k + _ROW] + high[k : k + _ROW] for k in (0, _ROW))
    return [[lane for both in halves for lane in both[first : first + _ROW]]]


@operation(
    "{out} = _mm256_alignr_epi8({high}, {low}, {start})",
    residues="keeps",
    meaning=of_vectors(_window),
)
def window(low: Interval, high: Interval, start: int) -> Interval:
    """In each half of a vector: 16 bytes of low and then high, from this one on."""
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
    stored = cache(lambda index: code.load(b, index * code.width))
    for pair in range(pairs):
        # Each word takes this pair of the factor that it lies in.
        control = sum((word - word % pairs + pair) << (2 * word) for word in range(4))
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
    value = b
    if max(diagonals) < 0:
        value = twisted
    elif mask:
        value = code.compute(blend, b, twisted, mask)
    sources = [start + d % degree for start in range(0, _ROW, degree) for d in diagonals]
    if sources == list(range(_ROW)):
        return value
    note = f"A pattern of bytes that takes lanes {', '.join(map(str, sources))} of each half."
    (pattern,) = code.constants([(tuple(map(_bytes_of, sources * 2)),)], [note])
    return code.compute(permute_lanes, value, pattern)


PAIR_PRODUCTS = ShortFactors({2: 2, 4: 4, 8: 4}, _expand, _accumulate)
