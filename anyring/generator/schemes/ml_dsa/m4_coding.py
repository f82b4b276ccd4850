"""ML-DSA's kernels that read fields of keys, signatures and streams."""

from __future__ import annotations

from anyring.generator.core import scalar
from anyring.generator.core.bounds import Interval
from anyring.generator.core.check import Proof, check
from anyring.generator.core.ir import S32, U8, Builder, Pointer, Value
from anyring.generator.schemes.ml_dsa.m4_stored import N, Q, each_coefficient
from anyring.generator.targets.m4 import rounding, simd
from anyring.generator.targets.m4.bitstream import Reader, period
from anyring.schemes import MlDsa

T0_BITS, T1_BITS = 13, 10
LANE_BITS = 11  # two secrets share a transform, as s + 2^11 s'. Their products with c stay apart
COUNT = Interval(0, 1 << 20)  # what a counter holds on entry


def secret_bits(scheme: MlDsa) -> int:
    return (2 * scheme.eta).bit_length()


def packed_argument(code: Builder, name: str, width: int, count: int = N) -> Pointer:
    return code.argument(name, U8, count * width // 8, U8.range)


def read_field(code: Builder, reader: Reader, index: int) -> Value:
    return code.compute(simd.unsigned_field, *reader.locate(index), reader.width)


def unpackers(scheme: MlDsa, compact: bool) -> list[Proof]:
    """All that give an operand of the forward transform."""
    width, eta, z_bits = secret_bits(scheme), scheme.eta, scheme.gamma1_bits + 1
    unit = 16 if compact else 32  # the bits to which one pass of a loop rounds its fields
    return [
        _unpack("unpack_secret", "one polynomial of s1", width, eta),
        _unpack("unpack_secret_pair", "two secrets, as s + 2^11 s'", width, eta, (0, LANE_BITS)),
        _unpack("unpack_t0", "t0", T0_BITS, 1 << (T0_BITS - 1), unit=unit),
        _unpack("unpack_t1", "-2^13 t1", T1_BITS, 0, (T0_BITS,), unit),
        _unpack("unpack_response", "y or z", z_bits, 1 << scheme.gamma1_bits),
    ]


def _unpack(
    name: str, what: str, width: int, top: int, shifts: tuple[int, ...] = (0,), unit: int = 32
) -> Proof:
    """The sum of (top - field) 2^shift, with one packed polynomial for each shift."""
    code = Builder(name, f"BitUnpack (algorithm 19), giving {what}.")
    poly = code.argument("poly", S32, N)
    packed = packed_argument(code, "packed", width, N * len(shifts))
    reader = Reader(
        code, packed, width, reach=max(period(width, unit=unit), 8) if unit < 32 else None
    )
    for i in each_coefficient(code, {poly: 32, packed: width}, unit=unit):
        value = code.constant(
            sum(top << shift for shift in shifts), "what each field is taken from"
        )
        for number, shift in enumerate(shifts):
            field = read_field(code, reader, i + number * N)
            value = code.compute(rounding.subtract_shifted, value, field, shift)
        code.store(poly, i, value)
    return check(code.kernel)


def unpack_candidates(count: int) -> Proof:
    about = "CoeffFromThreeBytes (algorithm 14), which counts what it should have rejected."
    code = Builder("unpack_candidates", about + " The bytes may lie at the end of `poly`.")
    poly, packed = code.argument("poly", S32, count), packed_argument(code, "packed", 24, count)
    counter, reader = code.argument("rejected", S32, 1, COUNT), Reader(code, packed, 24)
    rejected = code.load(counter, 0)
    for i in each_coefficient(code, {poly: 32, packed: 24}, count, least=min(count // 8, 8)):
        candidate = code.compute(simd.unsigned_field, *reader.locate(i, 23), 23)
        count_outside(code, rejected, candidate, 0, Q)
        code.store(poly, i, candidate)
    code.store(counter, 0, rejected)
    return check(code.kernel)


def count_outside(code: Builder, count: Value, value: Value, least: int, end: int) -> None:
    """Adds 1 unless least <= value < end."""
    if least:
        value = code.compute(
            scalar.subtract, value, code.constant(least, "the least value that is in range")
        )
    code.update(rounding.count_outside, count, value, code.constant(end - least), code.constant(0))
