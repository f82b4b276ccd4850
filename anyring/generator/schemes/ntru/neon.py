"""NTRU with Neon: every product is a Toeplitz matrix-vector product modulo 2^16."""

from __future__ import annotations

from functools import cache

from anyring.generator.core.bounds import INT16, Interval
from anyring.generator.core.check import Proof
from anyring.generator.core.ir import Pointer, Value
from anyring.generator.core.operation import operation
from anyring.generator.lower.toeplitz import LEAF
from anyring.generator.schemes.ntru import vector
from anyring.generator.targets.neon.operations import LANES_16
from anyring.generator.targets.vector.lanes import VectorBuilder
from anyring.generator.targets.vector.rules import multiply_wrapping
from anyring.schemes import Ntru


@operation("{out} = (vector)vmulq_laneq_u16((uint16x8_t){column}, (uint16x8_t){a}, {lane})")
def first_term(column: Interval, a: Interval, lane: int) -> Interval:
    return INT16


@operation(
    "{out} = (vector)vmlaq_laneq_u16("
    "(uint16x8_t){total}, (uint16x8_t){column}, (uint16x8_t){a}, {lane})"
)
def add_term(total: Interval, column: Interval, a: Interval, lane: int) -> Interval:
    return INT16


def _leaf(code: VectorBuilder, poly: Pointer, diagonals: Pointer, scale: Value) -> None:
    width = code.width
    inputs = [code.load_vector(poly, start) for start in range(0, LEAF, width)]
    window = cache(lambda start: code.load_vector(diagonals, start))
    sums: dict[int, Value] = {}
    for k in sorted(range(LEAF), key=lambda k: k % width):
        for row in range(0, LEAF, width):
            term = window(row + k), inputs[k // width], k % width
            sums[row] = (
                code.compute(add_term, sums[row], *term) if k else code.compute(first_term, *term)
            )
    for row, total in sums.items():
        code.store_vector(poly, row, code.compute(multiply_wrapping, total, scale))


def all_proofs(scheme: Ntru) -> list[Proof]:
    return vector.toeplitz_proofs(LANES_16, _leaf, scheme)


def files(scheme: Ntru) -> dict[str, str]:
    return vector.files(f"{scheme.name}: Toeplitz products.", all_proofs(scheme))
