"""ML-DSA on Neon."""

from __future__ import annotations

from functools import cache

from anyring.generator.core.bounds import Interval
from anyring.generator.core.check import Proof, check
from anyring.generator.core.ir import S32
from anyring.generator.schemes.ml_common import neon
from anyring.schemes import MlDsa

N, LANES, UNROLL = MlDsa.n, 4, 4


@cache
def all_proofs(scheme: MlDsa) -> list[Proof]:
    forward = neon.forward(scheme)
    transformed = forward.output("a")
    single = _products(scheme, "ntt_product", 1, transformed, transformed)
    row = _products(scheme, "ntt_inner_product", scheme.columns, Interval(0, scheme.q), transformed)
    # Verification subtracts one from the other.
    return [forward, single, row, neon.inverse(scheme, row.output("out") - single.output("out"))]


def files(scheme: MlDsa) -> dict[str, str]:
    return neon.files(scheme, all_proofs(scheme))


def _products(scheme: MlDsa, name: str, terms: int, first: Interval, second: Interval) -> Proof:
    vectors = neon.Vectors(scheme, name, f"The sum of {terms} pointwise products, over R.")
    code = vectors.code
    out = code.argument("out", S32, N)
    a, b = code.argument("a", S32, terms * N, first), code.argument("b", S32, terms * N, second)
    with code.loop(N // (UNROLL * LANES), dict.fromkeys((out, a, b), UNROLL * LANES)):
        sums = [
            vectors.sum_products(
                [(vectors.load(a, i), vectors.load(b, i)) for i in range(start, terms * N, N)]
            )
            for start in range(0, UNROLL * LANES, LANES)
        ]
        code.mark("products", *sums)
        for k, value in enumerate(sums):
            vectors.store(out, k * LANES, value, limit=scheme.q - 1)
    return check(code.kernel)
