"""ML-DSA on the Cortex-M4: the transforms and the products. m4_coding.py has the other kernels.

A product of transforms lacks a factor 2^32, which the inverse transform puts back.
"""

from __future__ import annotations

from functools import cache

from anyring.generator.core import rules, scalar
from anyring.generator.core.bounds import Interval, centre, hull
from anyring.generator.core.check import Proof, check
from anyring.generator.core.header import kernel_header
from anyring.generator.core.integers import WORD, rounded_div
from anyring.generator.core.ir import S32, Builder
from anyring.generator.lower.arithmetic import Arithmetic, CompactArithmetic
from anyring.generator.lower.ntt import Ntt
from anyring.generator.plan.transform import Shape, Transform
from anyring.generator.schemes.ml_dsa import m4_coding as coding
from anyring.generator.schemes.ml_dsa import m4_rounding as rounding
from anyring.generator.schemes.ml_dsa.m4_stored import N, Q, Stored
from anyring.generator.targets.m4.printer import assembly
from anyring.schemes import MlDsa

FAST = Shape(N, True, ((2, 2, 2), (2, 2), (2, 2, 2)), unroll=16)
COMPACT = Shape(N, True, ((2, 2),) * 4, unroll=4)
SMALL_CHUNK = 32  # coefficients of the matrix that `least_memory` samples at a time


def files(scheme: MlDsa, least_memory: bool = False) -> dict[str, str]:
    """With `least_memory`, polynomials are stored in 24 bits, and the code is shorter."""
    proofs = all_proofs(scheme, least_memory)
    macros = {"CHUNK": SMALL_CHUNK if least_memory else N}
    return {
        **assembly(f"{scheme.name} on the Cortex-M4.", proofs),
        "kernels.h": kernel_header("kernels.h", proofs, macros),
    }


@cache
def all_proofs(scheme: MlDsa, least_memory: bool = False) -> list[Proof]:
    """Each kernel is checked on the bounds that those before it give."""
    bits, chunk = (24, SMALL_CHUNK) if least_memory else (32, N)
    sources, candidates = coding.unpackers(scheme, least_memory), coding.unpack_candidates(chunk)
    forward = _forward(least_memory, hull(proof.output("poly") for proof in sources))
    transformed, entries = forward.output("poly"), candidates.output("poly")
    multiply = _multiply(bits, transformed)
    # A row's sum may start from a product. It has a term for each column, of less than q.
    earlier = Interval.around_zero(scheme.columns * Q)
    multiply_add = _multiply_add(bits, chunk, earlier, entries, transformed)
    sums = hull([multiply.output("product"), Stored.bound(bits, multiply_add, "sum")])
    if least_memory:
        products = [_store(transformed), _load()]
    else:
        products = [_inner_product(entries, transformed, scheme.columns)]
        sums |= products[0].output("sum")
    inverse = _inverse(least_memory, sums)
    results = inverse.output("poly")
    return [
        *sources,
        candidates,
        forward,
        multiply,
        multiply_add,
        *products,
        inverse,
        *rounding.all_proofs(scheme, bits, results),
    ]


def _ntt(code: Builder, compact: bool) -> Ntt:
    plan = Transform(COMPACT if compact else FAST, Q, MlDsa.root)
    return Ntt(code, plan, arithmetic=CompactArithmetic(code, Q) if compact else None)


def _forward(compact: bool, coefficients: Interval) -> Proof:
    code = Builder("ntt_forward", "NTT (FIPS 204, algorithm 41), in place.")
    _ntt(code, compact).forward(code.argument("poly", S32, N, coefficients))
    return check(code.kernel)


def _inverse(compact: bool, sums: Interval) -> Proof:
    code = Builder("ntt_inverse", "The inverse NTT (algorithm 42) of a sum of products, in place.")
    _ntt(code, compact).inverse(code.argument("poly", S32, N, sums))
    return check(code.kernel)


def _multiply(bits: int, transformed: Interval) -> Proof:
    code = Builder("ntt_multiply", "MultiplyNTT (algorithm 45). `product` may be `a`.")
    product, a = code.argument("product", S32, N), code.argument("a", S32, N, transformed)
    b, arithmetic = Stored(code, "b", bits, transformed), Arithmetic(code, Q)
    for i in b.each({product: 32, a: 32}):
        result = arithmetic.reduce_sum(arithmetic.accumulate(None, code.load(a, i), b.read(i)))
        code.mark("products", result)
        code.store(product, i, result)
    return check(code.kernel)


def _multiply_add(
    bits: int, chunk: int, earlier: Interval, entries: Interval, transformed: Interval
) -> Proof:
    """In 24 bits, the sum so far joins the product before the reduction, and so stays small."""
    code = Builder("ntt_multiply_add", "Adds the product of two chunks of transforms.")
    total, arithmetic = Stored(code, "sum", bits, earlier, chunk), Arithmetic(code, Q)
    a, b = code.argument("a", S32, chunk, entries), code.argument("b", S32, chunk, transformed)
    for i in total.each({a: 32, b: 32}):
        old = total.read(i)
        wide = arithmetic.accumulate(None, code.load(a, i), code.load(b, i))
        if bits == 32:
            new = code.compute(scalar.add, old, arithmetic.reduce_sum(wide))
        else:
            radix = code.constant(centre(WORD, Q), "2^32 modulo q, which the reduction takes out")
            new = arithmetic.reduce_sum(arithmetic.accumulate(wide, old, radix))
        total.write(i, code.compute(rules.as_integer, new))
    return check(code.kernel)


def _inner_product(entries: Interval, transformed: Interval, terms: int) -> Proof:
    code = Builder("ntt_inner_product", "A row of MatrixVectorNTT (algorithm 48).")
    total, arithmetic = code.argument("sum", S32, N), Arithmetic(code, Q)
    a = code.argument("a", S32, terms * N, entries)
    b = code.argument("b", S32, terms * N, transformed)
    for i in code.each(range(N), {total: 1, a: 1, b: 1}, unroll=4):
        wide = None
        for index in range(i, terms * N, N):
            wide = arithmetic.accumulate(wide, code.load(a, index), code.load(b, index))
        assert wide is not None
        code.store(total, i, arithmetic.reduce_sum(wide))
    return check(code.kernel)


def _store(transformed: Interval) -> Proof:
    code = Builder("store_poly", "Reduces a polynomial, and keeps it in 24 bits a coefficient.")
    stored, poly = Stored(code, "stored", 24), code.argument("poly", S32, N, transformed)
    constants = rounded_div(WORD, Q), Q
    for i in stored.each({poly: 32}):
        reduced = code.compute(
            scalar.barrett_reduce, code.load(poly, i), *map(code.constant, constants)
        )
        stored.write(i, code.compute(rules.as_integer, reduced))
    return check(code.kernel)


def _load() -> Proof:
    code = Builder("load_poly", "From 24 bits a coefficient.")
    poly, stored = code.argument("poly", S32, N), Stored(code, "stored", 24, Interval.signed(24))
    for i in stored.each({poly: 32}):
        code.store(poly, i, stored.read(i))
    return check(code.kernel)
