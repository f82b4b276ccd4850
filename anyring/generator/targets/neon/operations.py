"""Operations on four 32-bit lanes: each rule, beside the intrinsics that it stands for.

A vector of data has one interval for all its lanes, and a constant is the same in all.
"""

from __future__ import annotations

from anyring.generator.core.bounds import (
    INT16,
    INT32,
    Bound,
    Interval,
    barrett,
    hull,
    montgomery,
    require,
)
from anyring.generator.core.ir import S8, S32, U8, Kind
from anyring.generator.targets import scalar
from anyring.generator.targets.avx2.operations import intrinsic
from anyring.generator.targets.avx2.printer import Dialect

LANES = 4
VECTOR = Kind("int32_t", 4 * LANES, INT32)
WIDENED_S16 = Kind("int16_t", 2 * LANES, INT16)
WIDENED_U8 = Kind("uint8_t", LANES, U8.range)
WIDENED_S8 = Kind("int8_t", LANES, S8.range)

NEON = Dialect(
    loads={
        VECTOR: "load({})",
        WIDENED_S16: "vmovl_s16(vld1_s16({}))",
        WIDENED_U8: "(vector)vmovl_u16(vget_low_u16(vmovl_u8(load_four_bytes({}))))",
        WIDENED_S8: "vmovl_s16(vget_low_s16(vmovl_s8((int8x8_t)load_four_bytes({}))))",
        S32: "splat_word({})",
    },
    stores={
        VECTOR: "store({0}, {1});",
        WIDENED_S16: "vst1_s16({0}, vmovn_s32({1}));",
        WIDENED_U8: "store_four_bytes({0}, {1});",
    },
    prefix="",
)


def wrapping_product(a: str, b: str, bits: int = 32) -> str:
    """GCC writes the signed vmulq as C's own product, whose overflow is undefined."""
    lanes = f"int{bits}x{128 // bits}_t"
    return f"({lanes})vmulq_u{bits}((u{lanes}){a}, (u{lanes}){b})"


add = intrinsic("{out} = vaddq_s32({a}, {b})")(scalar.add.rule)
multiply = intrinsic("{out} = vmulq_s32({a}, {b})")(scalar.multiply.rule)
sum_and_difference = intrinsic(
    "{plus} = vaddq_s32({a}, {b})", "{minus} = vsubq_s32({a}, {b})", results="plus minus"
)(scalar.sum_and_difference.rule)
lift = intrinsic("{out} = {residue}")(scalar.lift.rule)


@intrinsic("{out} = {a}")
def modulo_halfword(a: Interval) -> Interval:
    """For a narrowing store, which keeps the low 16 bits."""
    return INT16


@intrinsic("{out} = {a}")
def any_lane(a: Bound) -> Interval:
    return hull([a])


@intrinsic(
    "{quotient} = vqrdmulhq_s32({a}, {companion})",
    "{low} = " + wrapping_product("{a}", "{factor}"),
    "{out} = vmlsq_s32({low}, {quotient}, {modulus})",
)
def barrett_multiply(
    a: Interval, factor: Interval, companion: Interval, modulus: Interval
) -> Interval:
    """a factor - modulus round(a companion / 2^31), for any companion but -2^31."""
    companion.within(Interval.around_zero(INT32.high))
    error = abs(companion.value * modulus.value - (factor.value << 31))
    return Interval.around_zero((a.magnitude * error + (modulus.value << 30)) >> 31).within(INT32)


@intrinsic("{out} = vmlsq_s32({a}, vqrdmulhq_s32({a}, {reciprocal}), {modulus})")
def barrett_reduce(a: Interval, reciprocal: Interval, modulus: Interval) -> Interval:
    require(reciprocal.value > 0, "the reciprocal must be positive")
    return barrett(a, reciprocal.value, modulus.value, 31).within(INT32)


@intrinsic("{out} = (vector)vminq_u32((uint32x4_t){a}, (uint32x4_t)vaddq_s32({a}, {modulus}))")
def make_positive(a: Interval, modulus: Interval) -> Interval:
    """Adds the modulus where a is negative."""
    a.within(Interval.around_zero(modulus.value - 1))
    return Interval(0, modulus.value - 1)


# A sum is two vectors of 64-bit lanes. Each term is a column times one lane of a.


@intrinsic(
    "{low} = (vector)vmull_laneq_s32(vget_low_s32({column}), {a}, {lane})",
    "{high} = (vector)vmull_high_laneq_s32({column}, {a}, {lane})",
    results="low high",
)
def first_term(column: Interval, a: Interval, lane: int) -> tuple[Interval, Interval]:
    return column * a, column * a


@intrinsic(
    "{lower} = (vector)vmlal_laneq_s32((int64x2_t){low}, vget_low_s32({column}), {a}, {lane})",
    "{upper} = (vector)vmlal_high_laneq_s32((int64x2_t){high}, {column}, {a}, {lane})",
    results="lower upper",
)
def add_term(
    low: Interval, high: Interval, column: Interval, a: Interval, lane: int
) -> tuple[Interval, Interval]:
    total = ((low | high) + column * a).within(Interval.signed(64))
    return total, total


@intrinsic(
    "{multiple} = " + wrapping_product("vuzp1q_s32({low}, {high})", "{inverse}"),
    "{out} = vsubq_s32(vuzp2q_s32({low}, {high}), vshrq_n_s32(vqdmulhq_s32({multiple}, {q}), 1))",
)
def montgomery_narrow(low: Interval, high: Interval, inverse: Interval, q: Interval) -> Interval:
    """The sum divided by 2^32."""
    require(inverse.value * q.value % scalar.WORD == 1, "not 1 / modulus")
    return montgomery(low | high, q.value, 32).within(INT32)
