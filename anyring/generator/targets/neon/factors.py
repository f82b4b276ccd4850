"""Products modulo x^degree - ζ, where a factor is one vector: four words, or eight halves.

The expanded operand is ζb and then b. So each column of the factor's matrix is consecutive
lanes of it (Becker, Hwang, Kannwischer, Yang and Yang's asymmetric multiplication).
"""

from __future__ import annotations

from collections.abc import Sequence

from anyring.generator.core.bounds import Interval
from anyring.generator.core.ir import Pointer, Value
from anyring.generator.core.operation import operation
from anyring.generator.targets.vector import rules
from anyring.generator.targets.vector.lanes import FactorProducts, VectorBuilder


@operation(results="first second", wide=True, residues="keeps")
def lane_product(column: Interval, a: Interval, lane: int, *, lane_bits: int) -> rules.Sum:
    return column * a, column * a


@operation(results="first second", wide=True, residues="keeps")
def lane_accumulate(
    first: Interval, second: Interval, column: Interval, a: Interval, lane: int, *, lane_bits: int
) -> rules.Sum:
    total = ((first | second) + column * a).fitting(2 * lane_bits)
    return total, total


def _accumulate(
    code: VectorBuilder, total: Sequence[Value], a: Value, b: Pointer, degree: int
) -> Sequence[Value]:
    for lane in range(degree):
        column = code.load_vector(b, degree - lane)
        step = lane_accumulate if total else lane_product
        total = code.compute_all(step, *total, column, a, lane)
    return total


def lane_products(lanes: int) -> FactorProducts:
    return FactorProducts(
        {lanes: 2}, lambda code, b, twisted, degree: (twisted, b), _accumulate, columns_overlap=True
    )
