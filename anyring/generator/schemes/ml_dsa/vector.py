"""ML-DSA's kernels, for any instruction set with vectors of 32-bit lanes."""

from __future__ import annotations

from anyring.generator.core.bounds import Interval
from anyring.generator.core.check import Proof, check
from anyring.generator.core.ir import S32
from anyring.generator.core.lanes import LaneArithmetic, VectorBuilder
from anyring.generator.lower.vector_arithmetic import VectorArithmetic
from anyring.generator.schemes.ml_common import vector as common
from anyring.schemes import MlDsa

N, UNROLL = MlDsa.n, 4


def vector_proofs(scheme: MlDsa, target: LaneArithmetic) -> list[Proof]:
    forward = common.forward(scheme, target)
    transformed = forward.output("a")

    def products(name: str, terms: int, first: Interval) -> Proof:
        code = VectorBuilder(name, f"The sum of {terms} pointwise products, over R.", target)
        out, a = code.argument("out", S32, N), code.argument("a", S32, terms * N, first)
        b = code.argument("b", S32, terms * N, transformed)
        arithmetic, step = VectorArithmetic(code, scheme.q), UNROLL * code.width
        load, store = arithmetic.load, common.bounded(code, out, scheme.q - 1)
        with code.loop(N // step, dict.fromkeys((out, a, b), step)):
            sums = {}
            for start in range(0, step, code.width):
                pairs = [(load(a, i), load(b, i)) for i in range(start, terms * N, N)]
                sums[start] = arithmetic.sum_of_products(pairs)
            arithmetic.mark("products", *sums.values())
            for start, value in sums.items():
                store(start, value)
        return check(code.kernel)

    single = products("ntt_product", 1, transformed)
    row = products("ntt_inner_product", scheme.columns, Interval(0, scheme.q))
    difference = row.output("out") - single.output("out")  # as in verification
    return [forward, single, row, common.inverse(scheme, target, difference)]
