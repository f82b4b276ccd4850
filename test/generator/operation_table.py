"""Every operation, with operands to try and what it must compute.

test_operations.py runs each row, and test_thumb.py proves those of the Cortex-M4.

A row's operands are a bound for data, `Known` for a constant in a register, or an int that is part
of the instruction. Its meaning takes arrays of big integers, a row for each vector. An operation
whose operands or results are wide has its row as part of a short program.
"""

from dataclasses import dataclass
from functools import partial
from math import prod

import numpy as np

from anyring.generator.core import rules, scalar, vector
from anyring.generator.core.bounds import INT16, INT32, Interval, Lanes, centre
from anyring.generator.lower.arithmetic import Arithmetic, Twiddle
from anyring.generator.lower.crt import lifted, next_digit
from anyring.generator.lower.reduction import centred_word, reduce_digits
from anyring.generator.lower.vector_arithmetic import VectorArithmetic, centred, nearest, reciprocal
from anyring.generator.schemes.lac import m4 as lac
from anyring.generator.schemes.ntru import avx2 as ntru_avx2
from anyring.generator.schemes.ntru import neon as ntru_neon
from anyring.generator.targets.avx2 import factors as avx2_factors
from anyring.generator.targets.avx2 import operations as avx2
from anyring.generator.targets.m4 import byte_lanes as byte_op
from anyring.generator.targets.m4 import pairs, rounding, simd
from anyring.generator.targets.m4.paired_arithmetic import PairedArithmetic, paired_reduce
from anyring.generator.targets.neon import operations as neon

WORD, HALFWORD = 1 << 32, 1 << 16
within = Interval.around_zero


@dataclass(frozen=True)
class Known:
    value: int


class Row:
    """`action` is an operation, or a function of a builder and the operands that writes several.

    With `modulo`, the results need only be congruent to the meaning.
    """

    def __init__(self, action, operands, meaning, modulo=None):
        self.action, self.operands, self.meaning, self.modulo = action, operands, meaning, modulo


def low(word):
    return centre(word, HALFWORD)


def high(word):
    return centre(word >> 16, HALFWORD)


def pair(lower, upper):
    return centre(lower % HALFWORD + (upper << 16), WORD)


def byte_lanes(most):
    return Lanes((Interval(0, most),) * 4)


def each_byte(function, word):
    return centre(sum(function(word >> k & 255) << k for k in (0, 8, 16, 24)), WORD)


# 32-bit words: the Cortex-M4, and C.


def modular_rows(q, data):
    """`data` is as much as a twiddle can multiply."""
    yield Row(scalar.barrett_reduce, [INT32, Known((WORD + q // 2) // q), Known(q)], lambda a: a, q)
    yield Row(
        lambda code, *factors: _sum_of_products(Arithmetic(code, q), *factors),
        [INT32, within((INT32.high - q // 2) // 2)] * 2,
        lambda a, b, c, d: (a * b + c * d) * pow(WORD, -1, q),
        modulo=q,
    )
    for zeta in (1, 1753, q // 3, q // 2, q - 1):
        yield Row(
            lambda code, b, z=zeta: Arithmetic(code, q).scale_exactly(b, Twiddle([z])),
            [data],
            lambda b, z=zeta: centre(b * z, q),
        )
    yield Row(
        lambda code, b, a: Arithmetic(code, q).butterfly(a, b, Twiddle([1753])),
        [data, within(INT32.high - q // 2)],
        lambda b, a: (a + centre(b * 1753, q), a - centre(b * 1753, q)),
    )


def _sum_of_products(arithmetic, a, b, c, d):
    return arithmetic.reduce_sum(arithmetic.accumulate(arithmetic.accumulate(None, a, b), c, d))


def _crt(code, x, primes=(241, 257), worst=30_000):
    """From an integer to its residues, and back as a product's last step goes."""
    first, second = (Arithmetic(code, prime) for prime in primes)
    digit = code.compute(rules.as_integer, first.scale_exactly(first.residue(x), Twiddle([1])))
    last = next_digit(second, second.scale_exactly(x, Twiddle([1])), 1, [digit], primes)
    return reduce_digits(code, lifted(code, [digit, last], primes, worst), primes, worst, WORD)


def _remainder_row(count, modulus):
    primes = (67108859, 67108837, 67108819, 67108777, 67108763)[:count]
    worst = primes[0] // 2
    return Row(
        lambda code, *each: reduce_digits(code, each, primes, worst, modulus),
        [within(prime // 2) for prime in primes],
        lambda *each: centre(sum(d * prod(primes[:k]) for k, d in enumerate(each)), modulus),
    )


HALF = within((1 << 30) - 1)
REMAINDERS = [_remainder_row(count, q) for count in range(1, 6) for q in (6, WORD - 1)]
WORDS = [
    Row(scalar.add, [HALF, HALF], lambda a, b: a + b),
    Row(scalar.subtract, [HALF, HALF], lambda a, b: a - b),
    Row(scalar.sum_and_difference, [HALF, HALF], lambda a, b: (a + b, a - b)),
    Row(scalar.short_butterfly, [HALF, INT16, INT16], lambda a, b, f: (a + b * f, a - b * f)),
    *modular_rows(8380417, INT32),
    *modular_rows(3329, within(1 << 20)),
    Row(scalar.keep_low_bits, [INT32, 13], lambda a: centre(a, 1 << 13)),
    Row(scalar.add_weighted, [INT32] * 3, lambda a, b, c: a + b * c, modulo=WORD),
    Row(_crt, [within(30_000)], lambda x: x),
    *REMAINDERS,
    # Statements have no instructions, and must leave their operand as it is.
    Row(rules.as_residue, [INT32, 3329], lambda a: a),
    Row(rules.as_integer, [INT32], lambda a: a),
    Row(rules.at_most, [within(99), 99], lambda a: a),
    Row(rules.already_centred, [within(1664), 3329], lambda a: a),
    Row(rules.as_halves, [INT32], lambda a: a),
]

# The Cortex-M4 alone.


def _ones_less_ones(lane, half):
    bits = [lane >> k & 1 for k in range(2 * half)]
    return sum(bits[:half]) - sum(bits[half:])


def _binomial_row(half):
    return Row(
        simd.count_difference(half),
        [INT32, *(Known(simd.pair(x, x)) for x in (1 | 1 << half, (1 << half) - 1))],
        lambda a: pair(_ones_less_ones(a, half), _ones_less_ones(a >> 16, half)),
    )


def _product_rows(operations, product):
    yield Row(operations[0], [INT32] * 2, product, modulo=WORD)
    yield Row(operations[1], [INT32] * 3, lambda a, b, total: product(a, b) + total, modulo=WORD)


def _multiply_bytes(lower, upper, a, b):
    total = lower % WORD + upper % WORD + a * b
    return centre(total, WORD), centre(total >> 32, WORD)


def _byte_differences(modulus, a, b):
    return sum(((a >> k & 255) - (b >> k & 255)) % modulus << k for k in range(0, 32, 8))


_BYTE_PAIR = Lanes((Interval(0, 255),) * 2)

CORTEX_M4 = [
    Row(simd.shift_left, [INT32, 7], lambda a: a << 7, modulo=WORD),
    Row(simd.shift_right, [INT32, 7], lambda a: a % WORD >> 7),
    Row(simd.clear_bits, [INT32, 3], lambda a: a & ~3),
    Row(simd.or_left, [INT32, INT32, 9], lambda a, b: a | b << 9, modulo=WORD),
    Row(simd.add_pairs, [INT32] * 2, lambda a, b: pair(a + b, high(a) + high(b))),
    Row(simd.subtract_pairs, [INT32] * 2, lambda a, b: pair(a - b, high(a) - high(b))),
    Row(simd.join_halves, [INT32, INT32, 5], lambda a, b: pair(a, high(b << 5))),
    Row(simd.unsigned_field, [INT32, 3, 13], lambda a: (a >> 3) % (1 << 13)),
    Row(simd.signed_field, [INT32, 3, 13], lambda a: centre(a >> 3, 1 << 13)),
    Row(simd.keep_top_bits, [INT32, Known(simd.pair(-8, -8))], lambda a: a & ~0x70007),
    Row(
        simd.signed_fields,
        [INT32, INT32, 9, 4],
        lambda a, b: pair(centre(a >> 9, 16), centre(b >> 9, 16)),
    ),
    *map(_binomial_row, (3, 4, 5)),
    Row(
        simd.pair_butterfly,
        [INT32, Known(simd.pair(1, -5344))],
        lambda a: (low(a) - 5344 * high(a), low(a) + 5344 * high(a)),
    ),
    Row(simd.lower_and_upper, [INT32] * 2, lambda a, b: pair(a, high(b))),
    Row(simd.scale_and_pair, [INT32] * 3, lambda a, b, scale: pair(a * scale, b * scale)),
    Row(simd.divide_pair_exactly, [INT32, 3, 13], lambda a: pair(low(a) >> 3, high(a) >> 3)),
    *_product_rows(simd.DOT, lambda a, b: low(a) * low(b) + high(a) * high(b)),
    *_product_rows(simd.CROSSED_DOT, lambda a, b: low(a) * high(b) + high(a) * low(b)),
    *_product_rows(simd.LOWER_PRODUCT, lambda a, b: low(a) * low(b)),
    *_product_rows(simd.UPPER_PRODUCT, lambda a, b: high(a) * high(b)),
    Row(byte_op.multiply_bytes, [byte_lanes(109)] * 2 + [byte_lanes(3)] * 2, _multiply_bytes),
    Row(byte_op.shrink_modulo_3, [byte_lanes(255)], partial(each_byte, lambda x: x % 16 + x // 16)),
    Row(byte_op.shrink_modulo_4, [byte_lanes(255)], partial(each_byte, lambda x: x % 4)),
    Row(rules.lift, [within(120), 241, 120], lambda a: a),
    Row(byte_op.zero, [], lambda: 0),
    Row(byte_op.add_bytes, [byte_lanes(127)] * 2, lambda a, b: a + b, modulo=WORD),
    Row(
        byte_op.add_straddling,
        [byte_lanes(127)] * 3,
        lambda total, a, b: total + (a + (b << 32) >> 8),
        modulo=WORD,
    ),
    Row(byte_op.subtract_modulo_3, [byte_lanes(2)] * 2, partial(_byte_differences, 3)),
    Row(byte_op.subtract_modulo_4, [byte_lanes(3)] * 2, partial(_byte_differences, 4)),
    Row(
        byte_op.halves_modulo_3,
        [_BYTE_PAIR, Known(byte_op.THIRD)],
        lambda a: pair(low(a) % 3, high(a) % 3),
    ),
    Row(byte_op.halves_modulo_4, [INT32], lambda a: pair(low(a) % 4, high(a) % 4)),
    Row(
        byte_op.halves_to_bytes,
        [_BYTE_PAIR] * 2,
        lambda a, b: low(a) + (high(a) << 8) + (low(b) << 16) + (high(b) << 24),
        modulo=WORD,
    ),
    Row(
        byte_op.bytes_to_halves,
        [byte_lanes(255)],
        lambda a: tuple(pair(a >> k & 255, a >> k + 8 & 255) for k in (0, 16)),
    ),
    Row(lac.short_combination, [INT16, within(32767)] * 2, lambda a, u, b, v: a * u + b * v),
    Row(
        lac.canonical,
        [within(384 * 255 + 128), Known(WORD // 251), 1 << 23, Known(251)],
        lambda a: a % 251,
    ),
]


def _both(bound):
    return Lanes((bound, bound))


def _lanewise(function):
    return lambda *words: pair(function(*map(low, words)), function(*map(high, words)))


def _paired_rows(zeta, q=3329):
    def times(b):
        return centre(b * zeta, q)

    yield Row(
        lambda code, b: PairedArithmetic(code, q).scale_exactly(b, Twiddle([zeta])),
        [_both(INT16)],
        _lanewise(times),
    )
    plus, minus = _lanewise(lambda b, a: a + times(b)), _lanewise(lambda b, a: a - times(b))
    yield Row(
        lambda code, b, a: PairedArithmetic(code, q, biased=True).butterfly(a, b, Twiddle([zeta])),
        [_both(INT16), Lanes((Interval(q // 2, INT16.high - q // 2), within(INT16.high - q // 2)))],
        lambda b, a: (plus(b, a), minus(b, a)),
    )


def _compress_row(half, width):
    def compress(code, a):
        constants = map(code.constant, (round(2**42 / 3329), 1 << 25 - width))
        scaled = code.compute(pairs.COMPRESS[half], a, *constants, 3329)
        return code.compute(simd.unsigned_field, scaled, 26 - width, width)

    lane = (low, high)[half]
    return Row(compress, [_both(INT16)], lambda a: ((lane(a) << width) + 1664) // 3329 % 2**width)


def _exact_product_rows(operations, product):
    yield Row(operations[0], [_both(within(26000))] * 2, product)
    total = within(1 << 29)
    yield Row(
        operations[1], [*[_both(within(26000))] * 2, total], lambda a, b, c: product(a, b) + c
    )


def _binomial_bytes(word):
    samples = [_ones_less_ones(word >> 4 * k, 2) % 256 for k in range(8)]
    orders = (0, 2, 1, 3), (4, 6, 5, 7)
    return tuple(sum(samples[k] << 8 * i for i, k in enumerate(order)) for order in orders)


def _bytes_1_and_3(word):
    return pair(centre(word >> 8, 256), centre(word >> 24, 256))


def _divide_row(step, shift):
    return Row(
        rounding.divide_from_below,
        [Interval(0, 8380416), Known((1 << 32 + shift) // step), Known(step), shift],
        lambda a: ((a - (a > 0)) // step, a - (a - (a > 0)) // step * step),
    )


QUARTER, AROUND = _both(within(16383)), Interval(-3, 12)
CORTEX_M4 += [
    Row(pairs.paired_add, [QUARTER] * 2, _lanewise(lambda a, b: a + b)),
    Row(pairs.paired_subtract, [QUARTER] * 2, _lanewise(lambda a, b: a - b)),
    *(row for zeta in (1, 17, 1664, 1665, 3328) for row in _paired_rows(zeta)),
    Row(
        pairs.paired_canonical,
        [_both(within(3328)), Known(simd.pair(3329, 3329))],
        _lanewise(lambda a: a % 3329),
    ),
    Row(pairs.pair_up, [INT16, INT16], pair),
    *_exact_product_rows(pairs.LOW_BY_LOW, lambda a, b: low(a) * low(b)),
    *_exact_product_rows(pairs.HIGH_BY_HIGH, lambda a, b: high(a) * high(b)),
    *_exact_product_rows(pairs.CROSSWISE, lambda a, b: low(a) * high(b) + high(a) * low(b)),
    *_exact_product_rows(pairs.DOT, lambda a, b: low(a) * low(b) + high(a) * high(b)),
    Row(pairs.pair_at_most, [_both(within(99)), 99], lambda a: a),
    Row(pairs.already_centred_pair, [_both(within(1664)), 3329], lambda a: a),
    Row(
        paired_reduce,
        [_both(INT16), *map(Known, (round(WORD / 3329), pairs.NUDGE, 3329))],
        _lanewise(lambda a: centre(a, 3329)),
    ),
    *_exact_product_rows(pairs.LOW_BY_HIGH, lambda a, b: low(a) * high(b)),
    *(_compress_row(half, width) for half in (0, 1) for width in (1, 11)),
    Row(
        pairs.decompress,
        [_both(INT16), Known(3329), Known(1 << 15)],
        _lanewise(lambda a: a * 3329 + 32768 >> 16),
    ),
    Row(pairs.keep_low_fields, [INT32, Known(0x0FFF0FFF)], lambda a: a & 0x0FFF0FFF),
    Row(
        pairs.note_excess,
        [INT32, _both(Interval(0, 4095)), Known(simd.pair(3328, 3328))],
        lambda signs, a: signs | pair(3328 - low(a), 3328 - high(a)),
    ),
    Row(pairs.binomial_bytes, [INT32, Known(0x55555555), Known(0x03030303)], _binomial_bytes, WORD),
    Row(pairs.widen_bytes, [INT32, 8], _bytes_1_and_3),
    Row(
        pairs.add_widened_bytes,
        [QUARTER, INT32, 8],
        lambda a, b: _lanewise(lambda x, y: x + y)(a, _bytes_1_and_3(b)),
    ),
    Row(simd.fits_field, [Interval(0, 63), 6], lambda a: a),
    Row(rounding.add_shifted, [HALF, INT16, 11], lambda a, b: a + (b << 11)),
    Row(rounding.subtract_shifted, [HALF, INT16, 11], lambda a, b: a - (b << 11)),
    Row(rounding.rounded_share, [INT32, Known(1 << 21)], lambda a: a + 1024 >> 11),
    Row(rounding.complement, [INT32], lambda a: ~a),
    Row(rounding.add_modulus_if_negative, [Interval(-3329, 3328), Known(3329)], lambda a: a % 3329),
    _divide_row(190464, 16),
    _divide_row(523776, 17),
    Row(rounding.double_less_flag, [within(1 << 29), AROUND], lambda b, a: 2 * b - (a > 0)),
    Row(
        rounding.count_outside,
        [HALF, AROUND, Known(9), Known(0)],
        lambda n, a: n + ((a < 0) | (a >= 9)),
    ),
    Row(
        rounding.append_outside,
        [within(99), AROUND, Known(9)],
        lambda n, a: 2 * n + ((a < 0) | (a >= 9)),
    ),
]

# Vectors.


def _modular_rows(lanes, q):
    data, factors = lanes.lane.range, (1, -1, q // 2, -(q // 2), q // 3)
    yield Row(
        lambda code, a: [VectorArithmetic(code, q).scale(a, factor) for factor in factors],
        [data],
        lambda a: tuple(a * factor for factor in factors),
        modulo=q,
    )
    each_lane = [pow(17, k, q) for k in range(lanes.count)]
    yield Row(
        lambda code, a: VectorArithmetic(code, q).times(a, [each_lane]),
        [data],
        lambda a: a * np.array(each_lane, object),
        modulo=q,
    )
    yield Row(
        vector.barrett_shrink, [data, Known(reciprocal(q, lanes.bits)), Known(q)], lambda a: a, q
    )
    yield Row(vector.make_positive, [within(q - 1), Known(q)], lambda a: a % q)
    yield Row(
        lambda code, a, b, c, d: VectorArithmetic(code, q).sum_of_products([(a, b), (c, d)]),
        [data, within(data.high // 2)] * 2,
        lambda a, b, c, d: (a * b + c * d) * pow(2, -lanes.bits, q),
        modulo=q,
    )


def _shuffled(shuffle, a, b):
    both = np.hstack([a, b])
    return tuple(np.hsplit(both[:, shuffle.moved(range(both.shape[1]))], 2))


def _lane_rows(lanes, moduli):
    data, half = lanes.lane.range, within(lanes.lane.range.high // 2)
    yield Row(rules.add, [half, half], lambda a, b: a + b)
    yield Row(rules.subtract, [half, half], lambda a, b: a - b)
    yield Row(rules.sum_and_difference, [half, half], lambda a, b: (a + b, a - b))
    yield Row(rules.multiply, [within(data.high // 99), within(99)], lambda a, b: a * b)
    for q in moduli:
        yield from _modular_rows(lanes, q)
    for shuffle in lanes.shuffles:
        yield Row(shuffle.operation, [data, data], partial(_shuffled, shuffle))


def _wrapping_rows():
    yield Row(vector.add_wrapping, [INT16] * 2, lambda a, b: a + b, modulo=HALFWORD)
    yield Row(vector.subtract_wrapping, [INT16] * 2, lambda a, b: a - b, modulo=HALFWORD)
    yield Row(vector.multiply_wrapping, [INT16] * 2, lambda a, b: a * b, modulo=HALFWORD)
    yield Row(vector.divide_exactly, [INT16, 3, 13], lambda a: a >> 3)


def _adjacent_sums(products):
    return np.repeat(products[:, ::2] + products[:, 1::2], 2, axis=1)


def _pair_products(code, a, b, c, d):
    total = code.compute(avx2_factors.pair_products, a, b)
    total = code.compute(avx2_factors.add_pair_products, total, c, d)
    return VectorArithmetic(code, 3329).narrow([total, total])


def _pair_products_wrapping(code, a, b, c):
    even, odd = (code.compute(ntru_avx2.pair_products_wrapping, a, x) for x in (b, c))
    odd = code.compute(ntru_avx2.add_wide_wrapping, even, odd)
    return code.compute(ntru_avx2.interleave_low_halves, even, odd)


def _lane_products(code, first, second, a, q=8380417):
    total = code.compute_all(vector.lane_product, first, a, 1)
    total = code.compute_all(vector.lane_accumulate, *total, second, a, 3)
    return VectorArithmetic(code, q).narrow(total)


SMALL_MODULI, LARGE_MODULI = (251, 769, 3329, 7681), (24**4 + 1, 8380417, 6400**2 + 1)
ODD_MODULI = (3, 127, 129, 3329, 16383)
LANE_NUMBERS = np.arange(16)
AHEAD_TWO = LANE_NUMBERS & 8 | (LANE_NUMBERS + 2) % 8  # round each half
AVX2_16 = [
    *_lane_rows(avx2.LANES_16, SMALL_MODULI),
    *_wrapping_rows(),
    *(Row(partial(centred, modulus=q), [INT16], lambda a: a, q) for q in SMALL_MODULI),
    *(Row(partial(nearest, modulus=q), [INT16], partial(centre, modulus=q)) for q in ODD_MODULI),
    Row(
        _pair_products,
        [INT16, within(8000)] * 2,
        lambda a, b, c, d: _adjacent_sums(a * b + c * d) * pow(HALFWORD, -1, 3329),
        modulo=3329,
    ),
    Row(
        _pair_products_wrapping,
        [INT16] * 3,
        lambda a, b, c: _adjacent_sums(a * b) + LANE_NUMBERS % 2 * _adjacent_sums(a * c),
        modulo=HALFWORD,
    ),
    Row(avx2_factors.permute_pairs, [INT16, 0b00011011], lambda a: a[:, LANE_NUMBERS ^ 6]),
    Row(avx2_factors.permute_lanes, [INT16, Known(0x0504)], lambda a: a[:, LANE_NUMBERS & 8 | 2]),
    Row(
        avx2_factors.window,
        [Interval(-9, 0), Interval(0, 9), 4],
        lambda low, high: np.where(LANE_NUMBERS % 8 < 6, low[:, AHEAD_TWO], high[:, AHEAD_TWO]),
    ),
    Row(
        avx2_factors.blend,
        [Interval(-9, 0), Interval(0, 9), 0xF0],
        lambda a, b: np.where(LANE_NUMBERS & 4, b, a),
    ),
]
NEON_16 = [
    *_lane_rows(neon.LANES_16, SMALL_MODULI),
    *_wrapping_rows(),
    *(Row(partial(nearest, modulus=q), [INT16], partial(centre, modulus=q)) for q in ODD_MODULI),
    Row(
        partial(_lane_products, q=3329),
        [INT16, INT16, within(8000)],
        lambda x, y, a: (x * a[:, [1]] + y * a[:, [3]]) * pow(HALFWORD, -1, 3329),
        modulo=3329,
    ),
    Row(ntru_neon.first_term, [INT16, INT16, 5], lambda x, a: x * a[:, [5]], modulo=HALFWORD),
    Row(ntru_neon.add_term, [*[INT16] * 3, 2], lambda t, x, a: t + x * a[:, [2]], modulo=HALFWORD),
]
IN_32_BITS = [
    *REMAINDERS,
    Row(scalar.add, [HALF, HALF], lambda a, b: a + b),
    Row(scalar.keep_low_bits, [INT32, 13], lambda a: centre(a, 1 << 13)),
    Row(scalar.add_weighted, [INT32] * 3, lambda a, b, c: a + b * c, modulo=WORD),
    *(
        Row(
            partial(centred_word, modulus=q, worst=data.magnitude),
            [data],
            partial(centre, modulus=q),
        )
        for q in (3, 3329, 8380417, 2**31 - 1)
        for data in (INT32, within(1 << 18))
    ),
    Row(
        _lane_products,
        [INT32, INT32, HALF],
        lambda x, y, a: (x * a[:, [1]] + y * a[:, [3]]) * pow(WORD, -1, 8380417),
        modulo=8380417,
    ),
]
AVX2_32, NEON_32 = ([*_lane_rows(x.LANES_32, LARGE_MODULI), *IN_32_BITS] for x in (avx2, neon))
VECTORS = {
    "avx2": {avx2.LANES_16: AVX2_16, avx2.LANES_32: AVX2_32},
    "neon": {neon.LANES_16: NEON_16, neon.LANES_32: NEON_32},
}
