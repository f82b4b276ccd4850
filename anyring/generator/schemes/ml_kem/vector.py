"""ML-KEM's kernels, for any instruction set with vectors of 16-bit lanes.

Modulo x² - ζ, (a₀ + a₁x)(b₀ + b₁x) is (a₀b₀ + a₁ζb₁) + (a₀b₁ + a₁b₀)x. A prepared operand keeps
ζb₁ beside b₀ and b₁, so that each half of an inner product is one plain sum of products. A target
that can multiply adjacent lanes and add them keeps both rows of that matrix instead.
"""

from __future__ import annotations

from collections.abc import Sequence

from anyring.generator.core.bounds import Interval
from anyring.generator.core.check import Proof, check
from anyring.generator.core.ir import S16, Value
from anyring.generator.core.lanes import LaneArithmetic, VectorBuilder
from anyring.generator.core.shuffles import parting, route
from anyring.generator.lower.vector_arithmetic import VectorArithmetic
from anyring.generator.schemes.ml_common import vector as common
from anyring.schemes import MlKem

N, PREPARED = MlKem.n, MlKem.n * 3 // 2
KEY_COEFFICIENT = Interval.unsigned(12)


def vector_proofs(scheme: MlKem, target: LaneArithmetic) -> list[Proof]:
    forward = common.forward(scheme, target)
    steps = (_expand, _paired_product) if target.short_factors else (_prepare, _inner_product)
    prepare = steps[0](scheme, target, forward.output("a") | KEY_COEFFICIENT)
    product = steps[1](scheme, target, prepare.output("out"))
    return [forward, prepare, product, common.inverse(scheme, target, product.output("out"))]


def _prepare(scheme: MlKem, target: LaneArithmetic, transformed: Interval) -> Proof:
    width = target.count
    code = VectorBuilder("ntt_prepare", f"For each {width} factors: b0, b1, then zeta b1.", target)
    out, a = code.argument("out", S16, PREPARED), code.argument("a", S16, N, transformed)
    ntt, split = common.standard_ntt(code, scheme), parting(target.shuffles, range(2 * width), 1)
    arithmetic, zetas = ntt.arithmetic, ntt.zetas()
    twists = [split.moved(zetas[k] + zetas[k + 1])[width:] for k in range(0, len(zetas), 2)]
    with code.loop(len(twists), {out: 3 * width, a: 2 * width}):
        b0, b1 = arithmetic.shuffled([split], [arithmetic.load(a, k) for k in (0, width)])
        for k, value in enumerate((b0, b1, arithmetic.times(b1, twists))):
            code.store(out, k * width, value)
    return check(code.kernel)


def _inner_product(scheme: MlKem, target: LaneArithmetic, prepared: Interval) -> Proof:
    code = VectorBuilder("ntt_inner_product", "The inner product, over R.", target)
    out, a = code.argument("out", S16, N), code.argument("a", S16, scheme.k * N, KEY_COEFFICIENT)
    b = code.argument("b", S16, scheme.k * PREPARED, prepared)
    arithmetic, width = VectorArithmetic(code, scheme.q), target.count
    in_order, store = range(2 * width), common.bounded(code, out, 4 * scheme.q)
    split = parting(target.shuffles, in_order, 1)
    join = route(target.shuffles, split.moved(in_order), in_order)
    with code.loop(N // (2 * width), {out: 2 * width, a: 2 * width, b: 3 * width}):
        constant, linear = [], []
        for term in range(scheme.k):
            pair = [arithmetic.load(a, term * N + k * width) for k in range(2)]
            a0, a1 = arithmetic.shuffled([split], pair)
            b0, b1, twisted = (arithmetic.load(b, term * PREPARED + k * width) for k in range(3))
            constant += [(a0, b0), (a1, twisted)]
            linear += [(a0, b1), (a1, b0)]
        sums = arithmetic.sum_of_products(constant), arithmetic.sum_of_products(linear)
        arithmetic.mark("products", *sums)
        for k, value in enumerate(arithmetic.shuffled(join, sums)):
            store(k * width, value)
    return check(code.kernel)


def _expand(scheme: MlKem, target: LaneArithmetic, transformed: Interval) -> Proof:
    assert target.short_factors
    code = VectorBuilder("ntt_prepare", "For each vector: b0 and zeta b1, then b1 and b0.", target)
    out, a = code.argument("out", S16, 2 * N), code.argument("a", S16, N, transformed)
    ntt, width = common.standard_ntt(code, scheme), target.count
    with code.loop(N // width, {out: 2 * width, a: width}):
        b = ntt.arithmetic.load(a, 0)
        rows = target.short_factors.expand(code, b, ntt.arithmetic.times(b, ntt.zetas()), 2)
        for k, row in enumerate(rows):
            code.store(out, k * width, row)
    return check(code.kernel)


def _paired_product(scheme: MlKem, target: LaneArithmetic, expanded: Interval) -> Proof:
    assert target.short_factors
    code = VectorBuilder("ntt_inner_product", "The inner product, over R.", target)
    out, a = code.argument("out", S16, N), code.argument("a", S16, scheme.k * N, KEY_COEFFICIENT)
    b = code.argument("b", S16, scheme.k * 2 * N, expanded)
    arithmetic, width = VectorArithmetic(code, scheme.q), target.count
    matrices = [b.fork(term * 2 * N) for term in range(scheme.k)]
    with code.loop(N // width, {out: width, a: width} | dict.fromkeys(matrices, 2 * width)):
        total: Sequence[Value] = ()
        for term, matrix in enumerate(matrices):
            x = arithmetic.load(a, term * N)
            total = target.short_factors.accumulate(code, total, x, matrix, 2)
        product = arithmetic.narrow(total)
        arithmetic.mark("products", product)
        common.bounded(code, out, 4 * scheme.q)(0, product)
    return check(code.kernel)
