"""The standards' transforms, for any instruction set with vectors."""

from __future__ import annotations

from anyring.generator.core import rules
from anyring.generator.core.bounds import Interval
from anyring.generator.core.check import Proof, check
from anyring.generator.core.header import c_array, c_header
from anyring.generator.core.ir import Pointer, Value
from anyring.generator.core.lanes import LaneArithmetic, VectorBuilder
from anyring.generator.lower.vector_ntt import VectorNtt, VectorSink
from anyring.generator.plan.transform import Transform, halving
from anyring.schemes import ModuleLattice

_FIRST_PASS = 3  # layers; the second takes all the others


def standard_ntt(code: VectorBuilder, scheme: ModuleLattice) -> VectorNtt:
    """Half of the registers hold data."""
    shape = halving(scheme.n, _FIRST_PASS, scheme.layers - _FIRST_PASS)
    plan = Transform(shape, scheme.q, scheme.root)
    return VectorNtt(code, plan, standard_order=True, least_vectors=code.target.registers // 2)


def bounded(code: VectorBuilder, out: Pointer, limit: int) -> VectorSink:
    """Stores results no larger than the limit on which the scheme's C relies."""

    def store(index: int, value: Value) -> None:
        code.store(out, index, code.compute(rules.at_most, value, limit))

    return store


def forward(scheme: ModuleLattice, target: LaneArithmetic) -> Proof:
    code = VectorBuilder("ntt_forward", "The standard's NTT, in place.", target, compact=False)
    a = code.argument("a", target.lane, scheme.n, Interval.around_zero(scheme.q))
    standard_ntt(code, scheme).forward(a, a, bounded(code, a, 7 * scheme.q))
    return check(code.kernel)


def inverse(scheme: ModuleLattice, target: LaneArithmetic, products: Interval) -> Proof:
    code = VectorBuilder("ntt_inverse", "The inverse NTT, times R, in place.", target)
    a = code.argument("a", target.lane, scheme.n, products)
    scale = pow(2, target.bits - scheme.layers, scheme.q)
    standard_ntt(code, scheme).inverse(a, bounded(code, a, 3 * scheme.q // 4), scale=scale)
    return check(code.kernel)


def compaction() -> str:
    """The tables with which rejection sampling moves the accepted ones of eight lanes together."""
    kept = [[lane for lane in range(8) if mask & (1 << lane)] for mask in range(1 << 8)]
    rows = (", ".join(f"{2 * k}, {2 * k + 1}" for k in lanes) or "0" for lanes in kept)
    lines = [
        "#include <stdint.h>",
        "",
        "/* By a mask of lanes: their bytes, and how many they are. */",
    ]
    lines += [
        "static const uint8_t compaction[256][16] = {",
        *(f"    {{{x}}}," for x in rows),
        "};",
    ]
    lines += [c_array("uint8_t compaction_count[256]", map(len, kept))]
    return c_header("compaction.h", lines)
