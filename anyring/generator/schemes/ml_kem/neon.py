"""ML-KEM on Neon. A prepared operand keeps ζ b₁ beside b₀ and b₁: asymmetric multiplication."""

from __future__ import annotations

from functools import cache
from textwrap import wrap

from anyring.generator.core.bounds import Interval
from anyring.generator.core.check import Proof, check
from anyring.generator.core.header import c_header
from anyring.generator.core.ir import S16
from anyring.generator.schemes.ml_common import neon
from anyring.schemes import MlKem

N, LANES, PREPARED = MlKem.n, 8, MlKem.n * 3 // 2
KEY_COEFFICIENT = Interval.unsigned(12)


@cache
def all_proofs(scheme: MlKem) -> list[Proof]:
    forward = neon.forward(scheme)
    prepare = _prepare(scheme, forward.output("a") | KEY_COEFFICIENT)
    product = _inner_product(scheme, prepare.output("out"))
    return [forward, prepare, product, neon.inverse(scheme, product.output("out"))]


def files(scheme: MlKem) -> dict[str, str]:
    return neon.files(scheme, all_proofs(scheme)) | {"compaction.h": _compaction()}


def _compaction() -> str:
    kept = [[lane for lane in range(LANES) if mask >> lane & 1] for mask in range(1 << LANES)]
    rows = (", ".join(f"{2 * k}, {2 * k + 1}" for k in lanes) or "0" for lanes in kept)
    counts = wrap(", ".join(str(len(lanes)) for lanes in kept), 96)
    lines = [
        "#include <stdint.h>",
        "",
        "/* By a mask of lanes: their bytes, and how many they are. */",
    ]
    lines += [
        "static const uint8_t compaction[256][16] = {",
        *(f"    {{{row}}}," for row in rows),
        "};",
    ]
    lines += [
        "static const uint8_t compaction_count[256] = {",
        *(f"    {row}" for row in counts),
        "};",
    ]
    return c_header("compaction.h", lines)


def _prepare(scheme: MlKem, transformed: Interval) -> Proof:
    vectors = neon.Vectors(scheme, "ntt_prepare", "For each 8 factors: b0, b1, then zeta b1.")
    code, zetas = vectors.code, [vectors.plan.power(e) for e in vectors.plan.exponents[-1]]
    out, a = code.argument("out", S16, PREPARED), code.argument("a", S16, N, transformed)
    with code.loop(N // (2 * LANES), {out: 3 * LANES, a: 2 * LANES}) as loop:
        both = code.compute_all(neon.shuffle("uzp", 16), vectors.load(a, 0), vectors.load(a, LANES))
        twisted = vectors.factors(loop)(
            both[1], [zetas[k : k + LANES] for k in range(0, N // 2, LANES)]
        )
        for k, value in enumerate((*both, twisted)):
            vectors.store(out, k * LANES, value)
    return check(code.kernel)


def _inner_product(scheme: MlKem, prepared: Interval) -> Proof:
    vectors = neon.Vectors(scheme, "ntt_inner_product", "The inner product, over R.")
    code = vectors.code
    out, a = code.argument("out", S16, N), code.argument("a", S16, scheme.k * N, KEY_COEFFICIENT)
    b = code.argument("b", S16, scheme.k * PREPARED, prepared)
    with code.loop(N // (2 * LANES), {out: 2 * LANES, a: 2 * LANES, b: 3 * LANES}):
        constant, linear = [], []
        for term in range(scheme.k):
            pair = (vectors.load(a, term * N + k * LANES) for k in range(2))
            a0, a1 = code.compute_all(neon.shuffle("uzp", 16), *pair)
            b0, b1, twisted = (vectors.load(b, term * PREPARED + k * LANES) for k in range(3))
            constant += [(a0, b0), (a1, twisted)]
            linear += [(a0, b1), (a1, b0)]
        sums = vectors.sum_products(constant), vectors.sum_products(linear)
        code.mark("products", *sums)
        for k, value in enumerate(code.compute_all(neon.shuffle("zip", 16), *sums)):
            vectors.store(out, k * LANES, value, limit=4 * scheme.q)
    return check(code.kernel)
