"""ML-DSA's kernels that follow an inverse transform: rounding, the rejection rules, and hints.

Signing keeps each low part w0 as 2 (w0 + γ2), less 1 if the high part is not zero. Then a
coefficient needs a hint just if that number, with twice the error added, leaves [0, 4 γ2].
"""

from __future__ import annotations

from anyring.generator.core import rules, scalar
from anyring.generator.core.bounds import Interval, require
from anyring.generator.core.check import Proof, check
from anyring.generator.core.ir import S32, U8, Builder, Pointer, Value
from anyring.generator.schemes.ml_dsa import m4_coding as coding
from anyring.generator.schemes.ml_dsa.m4_coding import COUNT, LANE_BITS, T0_BITS, T1_BITS
from anyring.generator.schemes.ml_dsa.m4_stored import N, Q, Stored, each_coefficient
from anyring.generator.targets.m4 import rounding, simd
from anyring.generator.targets.m4.bitstream import Reader, Writer, period
from anyring.schemes import MlDsa

LANES = ("first", "second")  # of a product of c and a pair of secrets


def all_proofs(scheme: MlDsa, bits: int, results: Interval) -> list[Proof]:
    """`results` bounds what the inverse transform gives, and `bits` is that of a stored part."""
    return [
        _power2round(scheme, results, compact=bits < 32),
        _decompose(scheme, bits, results),
        *(_subtract_from_low(scheme, bits, results, lane) for lane in LANES),
        *(_add_to_mask(scheme, results, lane) for lane in LANES),
        _make_hints(scheme, bits, results),
    ]


def _gamma2(scheme: MlDsa) -> int:
    return (Q - 1) // (2 * scheme.high_values)


def _low_parts(scheme: MlDsa) -> Interval:
    """Before and after c s2 is taken away."""
    return Interval.around_zero(5 * _gamma2(scheme))


def _power2round(scheme: MlDsa, results: Interval, compact: bool) -> Proof:
    code = Builder("power2round", "Power2Round (algorithm 35) of poly + s2, packed as in the keys.")
    t1, t0 = (code.argument(n, U8, N * w // 8) for n, w in (("t1", T1_BITS), ("t0", T0_BITS)))
    poly, width = code.argument("poly", S32, N, results), coding.secret_bits(scheme)
    s2 = coding.packed_argument(code, "s2", width)
    group = 16 if compact else 32
    reader, high = Reader(code, s2, width, reach=group), Writer(code, t1, T1_BITS)
    low, bits = (
        Writer(code, t0, T0_BITS, group=group),
        {t1: T1_BITS, t0: T0_BITS, poly: 32, s2: width},
    )
    for i in each_coefficient(code, bits, least=group, unit=16):
        t = code.compute(scalar.subtract, code.load(poly, i), coding.read_field(code, reader, i))
        t = code.compute(scalar.add, t, code.constant(scheme.eta, "eta"))
        t = code.compute(rounding.add_modulus_if_negative, t, code.constant(Q))
        t = code.compute(
            scalar.add, t, code.constant((1 << (T0_BITS - 1)) - 1, "2^12 - 1, which rounds")
        )
        high.append(t, T0_BITS)
        low.append(code.compute(rounding.complement, t), 0)  # 2^12 - t0
        if i == group - 1:
            low.finish()
    return check(code.kernel)


def _decompose(scheme: MlDsa, bits: int, results: Interval) -> Proof:
    about = "Decompose (algorithm 36), and w1Encode of the high part. `high` may be `poly`."
    code, gamma2 = Builder("decompose_and_pack", about), _gamma2(scheme)
    width, shift = (scheme.high_values - 1).bit_length(), gamma2.bit_length() - 1
    high, low = code.argument("high", U8, N * width // 8), Stored(code, "low", bits)
    unit = 16 if bits < 32 and period(width) > 8 else 32  # for a shorter loop
    group = period(width, unit=unit)
    poly, writer = code.argument("poly", S32, N, results), Writer(code, high, width, group=group)
    for i in low.each({high: width, poly: 32}, unit):
        raised = code.compute(scalar.add, code.load(poly, i), code.constant(gamma2, "gamma2"))
        raised = code.compute(rounding.add_modulus_if_negative, raised, code.constant(Q))
        constants = map(code.constant, ((1 << (32 + shift)) // (2 * gamma2), 2 * gamma2))
        part, rest = code.compute_all(rounding.divide_from_below, raised, *constants, shift)
        low.write(i, code.compute(rounding.double_less_flag, rest, part))
        writer.append_whole(part)
        if i == group - 1:
            writer.finish()
    return check(code.kernel)


def _lane(code: Builder, scheme: MlDsa, product: Pointer, index: int, lane: str) -> Value:
    """One coefficient of c s, from c (s + 2^11 s')."""
    each = scheme.tau * (1 << coding.secret_bits(scheme))
    require(each < 1 << (LANE_BITS - 1), "the two products would run into each other")
    both = code.compute(rules.lift, code.load(product, index), Q, each + (each << LANE_BITS))
    if lane == "first":
        return code.compute(simd.signed_field, both, 0, LANE_BITS)
    return code.compute(rounding.rounded_share, both, code.constant(1 << (32 - LANE_BITS)))


def _subtract_from_low(scheme: MlDsa, bits: int, results: Interval, lane: str) -> Proof:
    about = f"Takes the {lane} c s2 of a pair from a low part, and counts what is then too large."
    code, beta = Builder(f"subtract_{lane}_from_low", about), scheme.tau * scheme.eta
    low, product = (
        Stored(code, "low", bits, _low_parts(scheme)),
        code.argument("product", S32, N, results),
    )
    counter = code.argument("count", S32, 1, COUNT)
    count = code.load(counter, 0)
    for i in low.each({product: 32}):
        new = code.compute(
            rounding.subtract_shifted, low.read(i), _lane(code, scheme, product, i, lane), 1
        )
        coding.count_outside(code, count, new, 2 * beta + 1, 4 * _gamma2(scheme) - 2 * beta - 1)
        low.write(i, new)
    code.store(counter, 0, count)
    return check(code.kernel)


def _add_to_mask(scheme: MlDsa, results: Interval, lane: str) -> Proof:
    about = f"From a packed y to z, with the {lane} c s1 of a pair. Counts what is out of range."
    code, width = Builder(f"add_{lane}_to_mask", about), scheme.gamma1_bits + 1
    packed, product = (
        coding.packed_argument(code, "packed", width),
        code.argument("product", S32, N, results),
    )
    counter = code.argument("count", S32, 1, COUNT)
    count, reader, writer = (
        code.load(counter, 0),
        Reader(code, packed, width),
        Writer(code, packed, width),
    )
    beta = scheme.tau * scheme.eta
    for i in each_coefficient(code, {packed: width, product: 32}):
        field = coding.read_field(code, reader, i)
        field = code.compute(scalar.subtract, field, _lane(code, scheme, product, i, lane))
        coding.count_outside(code, count, field, beta + 1, (1 << width) - beta)  # of γ1 - z
        writer.append(field, 0)  # it may wrap, if it has been counted
    code.store(counter, 0, count)
    return check(code.kernel)


def _make_hints(scheme: MlDsa, bits: int, results: Interval) -> Proof:
    about = (
        "MakeHint (algorithm 39): a bit for each coefficient, from the top bit of a byte down. "
        "Counts the coefficients of c t0 that are too large. `hints` may be `low`."
    )
    code, gamma2, worst = Builder("make_hints", about), _gamma2(scheme), scheme.tau << (T0_BITS - 1)
    hints, low = code.argument("hints", U8, N // 8), Stored(code, "low", bits, _low_parts(scheme))
    product, counter = (
        code.argument("product", S32, N, results),
        code.argument("count", S32, 1, COUNT),
    )
    count = code.load(counter, 0)
    with code.loop(N // 8, {hints: 1, product: 8} | low.strides(8)):
        byte = code.constant(0)
        for i in range(8):
            error = code.compute(rules.lift, code.load(product, i), Q, worst)
            if worst >= gamma2:  # only ML-DSA-44 can break this rule
                coding.count_outside(code, count, error, 1 - gamma2, gamma2)
            moved = code.compute(rounding.add_shifted, low.read(i), error, 1)
            byte = code.compute(rounding.append_outside, byte, moved, code.constant(4 * gamma2 + 1))
        code.store(hints, 0, byte)
    code.store(counter, 0, count)
    return check(code.kernel)
