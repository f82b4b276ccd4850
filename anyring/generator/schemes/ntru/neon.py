"""NTRU with Neon: every product is a Toeplitz matrix-vector product modulo 2^16."""

from __future__ import annotations

from functools import cache

from anyring.generator.core.bounds import INT16, Bound, Interval
from anyring.generator.core.check import Proof
from anyring.generator.core.ir import Builder, Pointer, Value
from anyring.generator.lower.toeplitz import LEAF, Target, wrapping
from anyring.generator.schemes.ntru.vector import toeplitz_header, toeplitz_proofs
from anyring.generator.targets.avx2.operations import intrinsic
from anyring.generator.targets.avx2.printer import source
from anyring.generator.targets.neon.operations import NEON, VECTOR
from anyring.schemes import Ntru

LANES = 8
_multiply = wrapping("multiply16({a}, {b})")


@intrinsic("{out} = (vector)vmulq_laneq_u16((uint16x8_t){column}, (uint16x8_t){a}, {lane})")
def first_term(column: Bound, a: Bound, lane: int) -> Interval:
    return INT16


@intrinsic(
    "{out} = (vector)vmlaq_laneq_u16("
    "(uint16x8_t){total}, (uint16x8_t){column}, (uint16x8_t){a}, {lane})"
)
def add_term(total: Bound, column: Bound, a: Bound, lane: int) -> Interval:
    return INT16


@intrinsic("{out} = shift_signed16({a}, {shift})")
def shift_right(a: Bound, shift: int, bits: int) -> Interval:
    return Interval.signed(16 - shift).within(Interval.signed(bits))


def _leaf(code: Builder, poly: Pointer, diagonals: Pointer, scale: Value) -> None:
    inputs = [code.load(poly, start, VECTOR) for start in range(0, LEAF, LANES)]
    window = cache(lambda start: code.load(diagonals, start, VECTOR))
    sums: dict[int, Value] = {}
    for k in sorted(range(LEAF), key=lambda k: k % LANES):
        for row in range(0, LEAF, LANES):
            term = window(row + k), inputs[k // LANES], k % LANES
            sums[row] = (
                code.compute(add_term, sums[row], *term) if k else code.compute(first_term, *term)
            )
    for row, total in sums.items():
        code.store(poly, row, code.compute(_multiply, total, scale), VECTOR)


TARGET = Target(
    VECTOR, wrapping("add16({a}, {b})"), wrapping("subtract16({a}, {b})"), shift_right, _leaf
)


def files(scheme: Ntru) -> dict[str, str]:
    proofs = all_proofs(scheme)
    return {
        "kernels.c": source(f"{scheme.name}: Toeplitz products.", proofs, NEON),
        "kernels.h": toeplitz_header(proofs),
    }


@cache
def all_proofs(scheme: Ntru) -> list[Proof]:
    return toeplitz_proofs(scheme, TARGET)
