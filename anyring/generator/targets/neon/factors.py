"""Products modulo x^4 - ζ in 32-bit lanes, where a factor is one vector.

The expanded operand is ζb and then b. So each column of the factor's matrix is four consecutive
words of it (Becker, Hwang, Kannwischer, Yang and Yang's asymmetric multiplication).
"""

from __future__ import annotations

from collections.abc import Sequence

from anyring.generator.core.bounds import Interval
from anyring.generator.core.ir import Pointer, Value
from anyring.generator.core.operation import operation
from anyring.generator.targets.vector import rules
from anyring.generator.targets.vector.lanes import FactorProducts, VectorBuilder


@operation(
    "{first} = (vector)vmull_laneq_s32(vget_low_s32({column}), {a}, {lane})",
    "{second} = (vector)vmull_high_laneq_s32({column}, {a}, {lane})",
    results="first second",
    wide=True,
    residues="keeps",
)
def lane_product(column: Interval, a: Interval, lane: int) -> rules.Sum:
    return column * a, column * a


@operation(
    "{first} = (vector)vmlal_laneq_s32((int64x2_t){first}, vget_low_s32({column}), {a}, {lane})",
    "{second} = (vector)vmlal_high_laneq_s32((int64x2_t){second}, {column}, {a}, {lane})",
    results="first second",
    wide=True,
    residues="keeps",
)
def lane_accumulate(
    first: Interval, second: Interval, column: Interval, a: Interval, lane: int
) -> rules.Sum:
    total = ((first | second) + column * a).fitting(64)
    return total, total


def _accumulate(
    code: VectorBuilder, total: Sequence[Value], a: Value, b: Pointer, degree: int
) -> Sequence[Value]:
    for lane in range(degree):
        column = code.load_vector(b, degree - lane)
        step = lane_accumulate if total else lane_product
        total = code.compute_all(step, *total, column, a, lane)
    return total


LANE_PRODUCTS = FactorProducts({4: 2}, lambda code, b, twisted, degree: (twisted, b), _accumulate)
