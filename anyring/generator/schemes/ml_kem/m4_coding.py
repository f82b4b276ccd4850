"""ML-KEM's kernels between bytes and pairs of coefficients: noise, encoding and compression."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager

from anyring.generator.core.bounds import INT32, Interval, Lanes
from anyring.generator.core.check import Proof, check
from anyring.generator.core.integers import rounded_div
from anyring.generator.core.ir import S32, U8, Builder, Loop, Pointer, Value
from anyring.generator.lower.arithmetic import Twiddle
from anyring.generator.targets.m4 import pairs, simd
from anyring.generator.targets.m4.bitstream import Reader, Writer, period
from anyring.generator.targets.m4.paired_arithmetic import PairedArithmetic
from anyring.schemes import MlKem

Q, PAIRS = MlKem.q, MlKem.n // 2
Q_BITS = 12


def both_lanes(bound: Interval) -> Lanes:
    return Lanes((bound, bound))


def _packed(code: Builder, width: int, is_input: bool, count: int = PAIRS) -> Pointer:
    return code.argument("packed", U8, count * width // 4, U8.range if is_input else None)


def _group(width: int, compact: bool) -> int:
    """How many pairs one pass of a loop takes. Their fields fill whole words, or else one byte."""
    if not compact:
        return max(period(2 * width), 8)
    return 4 if width == 1 else period(2 * width)


def _loop(
    code: Builder, width: int, group: int, packed: Pointer, *polys: Pointer
) -> AbstractContextManager[Loop]:
    strides = {packed: group * width // 4} | dict.fromkeys(polys, group)
    return code.loop(polys[0].buffer.count // group, strides)


def noise(eta: int, compact: bool) -> Proof:
    about = f"SamplePolyCBD (algorithm 8), for eta = {eta}. The bytes may lie at the end of `poly`."
    code = Builder("noise_write", about)
    poly, packed = code.argument("poly", S32, PAIRS), _packed(code, 2 * eta, is_input=True)
    group = _group(2 * eta, compact)
    with _loop(code, 2 * eta, group, packed, poly):
        if eta == 2:
            for index, samples, rotation in _binomial_bytes(code, packed, group):
                code.store(poly, index, code.compute(pairs.widen_bytes, samples, rotation))
        else:
            reader, count = Reader(code, packed, 2 * eta), simd.count_difference(eta)
            ones, mask = simd.binomial_masks(code, eta)
            for i in range(group):
                code.store(
                    poly, i, code.compute(count, reader.pair(2 * i, 2 * i + 1, 0), ones, mask)
                )
    return check(code.kernel)


def add_noise(coefficients: Interval, compact: bool) -> Proof:
    code = Builder("noise_add", "Adds SamplePolyCBD, for eta = 2.")
    poly = code.argument("poly", S32, PAIRS, both_lanes(coefficients))
    packed = _packed(code, 4, is_input=True)
    group = _group(4, compact)
    with _loop(code, 4, group, packed, poly):
        for index, samples, rotation in _binomial_bytes(code, packed, group):
            noisy = code.compute(pairs.add_widened_bytes, code.load(poly, index), samples, rotation)
            code.store(poly, index, noisy)
    return check(code.kernel)


def _binomial_bytes(code: Builder, packed: Pointer, group: int) -> Iterator[tuple[int, Value, int]]:
    """For each pair of a pass: its index, and the word and rotation that bring up its samples."""
    masks = (
        code.constant(0x55555555, "every other bit"),
        code.constant(0x03030303, "two bits of each byte"),
    )
    for first in range(0, group, 4):
        words = code.compute_all(pairs.binomial_bytes, code.load(packed, first, S32), *masks)
        for k in range(4):
            yield first + k, words[k // 2], 8 * (k % 2)


def read_pair(code: Builder, reader: Reader, index: int) -> Value:
    """Two coefficients of 12 bits."""
    mask = simd.in_both_lanes(code, (1 << Q_BITS) - 1, "the mask of a coefficient")
    return code.compute(pairs.keep_low_fields, reader.pair(2 * index, 2 * index + 1, 0), mask)


def decode(count: int, compact: bool) -> Proof:
    about = "ByteDecode (algorithm 6). A coefficient of q or more sets bit 15 or 31 of `signs`."
    code = Builder("decode", about)
    out, packed = code.argument("pairs", S32, count), _packed(code, Q_BITS, True, count)
    signs = code.argument("signs", S32, 1, INT32)
    seen = code.load(signs, 0)
    group = _group(Q_BITS, compact)
    with _loop(code, Q_BITS, group, packed, out):
        reader, limits = (
            Reader(code, packed, Q_BITS),
            simd.in_both_lanes(code, Q - 1, "the greatest coefficient"),
        )
        for i in range(group):
            both = read_pair(code, reader, i)
            code.update(pairs.note_excess, seen, both, limits)
            code.store(out, i, both)
    code.store(signs, 0, seen)
    return check(code.kernel)


def _encode(
    code: Builder, packed: Pointer, compact: bool, read: Callable[[int], Value], *polys: Pointer
) -> Proof:
    group = _group(Q_BITS, compact)
    with _loop(code, Q_BITS, group, packed, *polys):
        writer, arithmetic = Writer(code, packed, Q_BITS), PairedArithmetic(code, Q)
        for i in range(group):
            reduced = arithmetic.scale_exactly(read(i), Twiddle([1]))
            both = code.compute(
                pairs.paired_canonical, reduced, simd.in_both_lanes(code, Q, "the modulus")
            )
            writer.append(both, 0)
            writer.append(both, 16)
    return check(code.kernel)


def encode(transformed: Interval, compact: bool) -> Proof:
    code = Builder("encode", "ByteEncode (algorithm 5), of the coefficients modulo q.")
    packed = _packed(code, Q_BITS, is_input=False)
    poly = code.argument("poly", S32, PAIRS, both_lanes(transformed))
    return _encode(code, packed, compact, lambda i: code.load(poly, i), poly)


def encode_sum(sums: Interval, lost: int, transformed: Interval, compact: bool) -> Proof:
    code = Builder("encode_sum", "The same, of a sum of products and a transformed polynomial.")
    packed = _packed(code, Q_BITS, is_input=False)
    total = code.argument("sum", S32, PAIRS, both_lanes(sums))
    poly = code.argument("poly", S32, PAIRS, both_lanes(transformed))

    def read(i: int) -> Value:
        words = code.load(total, i), code.load(poly, i)
        product = PairedArithmetic(code, Q).scale_exactly(words[0], Twiddle([lost]))
        return code.compute(pairs.paired_add, product, words[1])

    return _encode(code, packed, compact, read, total, poly)


def compress(name: str, width: int, coefficients: Interval, compact: bool) -> Proof:
    code = Builder(
        name, f"Compress (formula 4.7) to {width} bits, and ByteEncode. `packed` may be `poly`."
    )
    packed = _packed(code, width, is_input=False)
    poly = code.argument("poly", S32, PAIRS, both_lanes(coefficients))
    group = _group(width, compact)
    with _loop(code, width, group, packed, poly):
        writer, position = Writer(code, packed, width, group=2 * group), 26 - width
        constants = code.constant(rounded_div(1 << 42, Q)), code.constant(1 << (position - 1))
        for i in range(group):
            both = code.load(poly, i)
            for operation in pairs.COMPRESS:
                writer.append(code.compute(operation, both, *constants, Q), position)
        writer.finish()
    return check(code.kernel)


def decompress(
    name: str, width: int, compact: bool, earlier: Interval | None = None, negate: bool = False
) -> Proof:
    """With `earlier`, the bounds of what `poly` holds, that is added, or subtracted if `negate`."""
    action = ""
    if earlier:
        action = ", less `poly`" if negate else ", plus `poly`"
    code = Builder(name, f"ByteDecode of {width} bits, and Decompress (formula 4.8){action}.")
    poly = code.argument("poly", S32, PAIRS, both_lanes(earlier) if earlier else None)
    packed = _packed(code, width, is_input=True)
    group = _group(width, compact)
    with _loop(code, width, group, packed, poly):
        reader = Reader(code, packed, width, reach=2 * group)
        constants = code.constant(Q), code.constant(1 << 15)
        for i in range(group):
            both = code.compute(pairs.decompress, reader.top_pair(2 * i, 2 * i + 1), *constants)
            if earlier:
                combine = pairs.paired_subtract if negate else pairs.paired_add
                both = code.compute(combine, both, code.load(poly, i))
            code.store(poly, i, both)
    return check(code.kernel)
