"""NTRU with Neon: every product is a Toeplitz matrix-vector product modulo 2^16."""

from __future__ import annotations

from functools import cache

from anyring.generator.core.bounds import INT16, Interval
from anyring.generator.core.check import Proof
from anyring.generator.core.ir import Pointer, Value
from anyring.generator.core.lanes import VectorBuilder
from anyring.generator.core.operation import of_vectors, operation
from anyring.generator.core.polynomials import Residues
from anyring.generator.core.vector import Each, lane_products, lane_sums, multiply_wrapping
from anyring.generator.lower.toeplitz import LEAF
from anyring.generator.schemes.ntru import vector
from anyring.generator.targets.neon.operations import LANES_16
from anyring.schemes import Ntru


def _added(ring: Residues, total: Each, column: Each, a: Each, lane: Each) -> list[Each]:
    return [[*map(ring.wrapped, lane_sums(total, lane_products(column, [a[lane[0]]], len(a))))]]


@operation(
    "{out} = (vector)vmulq_laneq_u16((uint16x8_t){column}, (uint16x8_t){a}, {lane})",
    meaning=of_vectors(lambda ring, *term: _added(ring, [0] * LANES_16.count, *term)),
)
def first_term(column: Interval, a: Interval, lane: int) -> Interval:
    """The column times one lane of a, modulo 2^16."""
    return INT16


@operation(
    "{out} = (vector)vmlaq_laneq_u16("
    "(uint16x8_t){total}, (uint16x8_t){column}, (uint16x8_t){a}, {lane})",
    meaning=of_vectors(_added),
)
def add_term(total: Interval, column: Interval, a: Interval, lane: int) -> Interval:
    """Adds the column times one lane of a, modulo 2^16."""
    return INT16


def _leaf(code: VectorBuilder, poly: Pointer, diagonals: Pointer, scale: Value) -> None:
    width = code.width
    inputs = [code.load(poly, start) for start in range(0, LEAF, width)]
    window = cache(lambda start: code.load(diagonals, start))
    sums: dict[int, Value] = {}
    for k in sorted(range(LEAF), key=lambda k: k % width):
        for row in range(0, LEAF, width):
            term = window(row + k), inputs[k // width], k % width
            sums[row] = (
                code.compute(add_term, sums[row], *term) if k else code.compute(first_term, *term)
            )
    for row, total in sums.items():
        code.store(poly, row, code.compute(multiply_wrapping, total, scale))


def all_proofs(scheme: Ntru) -> list[Proof]:
    return vector.toeplitz_proofs(LANES_16, _leaf, scheme)


def files(scheme: Ntru) -> dict[str, str]:
    return vector.files(f"{scheme.name}: Toeplitz products.", all_proofs(scheme))
