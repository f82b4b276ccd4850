"""The kernels of a product modulo x^n + 1 that every scheme needs."""

from __future__ import annotations

from collections.abc import Sequence

from anyring.generator.core.bounds import Interval, hull
from anyring.generator.core.check import Proof, check
from anyring.generator.core.ir import S8, S16, U8, Builder, Kind
from anyring.generator.plan.transform import Transform
from anyring.generator.targets.avx2.ntt import TwoPrimes
from anyring.generator.targets.avx2.operations import VECTOR, WIDENED_S8, WIDENED_U8

Plans = Sequence[Transform]
_VECTOR_OF = {S16: VECTOR, U8: WIDENED_U8, S8: WIDENED_S8}


def title(name: str, plans: Plans) -> str:
    moduli = " and ".join(str(plan.modulus) for plan in plans)
    return f"{name}: {plans[0].shape}, modulo {moduli}.".replace("·", "x")


def by_prime(proof: Proof, argument: str) -> list[Interval]:
    """The bounds of an output, for each element: the worst among those of its prime."""
    bounds = [bound for bound in proof.outputs[argument] if bound is not None]
    half = len(bounds) // 2
    return [hull(bounds[:half])] * half + [hull(bounds[half:])] * half


def forward(name: str, plans: Plans, kind: Kind, holds: Interval) -> Proof:
    code, n = Builder(name, "Transforms a polynomial modulo both primes."), plans[0].shape.length
    out, array = code.argument("out", S16, 2 * n), code.argument("in", kind, n, holds)
    for ntt in TwoPrimes(code, plans):
        ntt.forward(out, array, _VECTOR_OF[kind])
    return check(code.kernel)


def expand(plans: Plans, transformed: Proof) -> Proof:
    code = Builder("ntt_expand", "Prepares a transformed operand for any number of products.")
    shape = plans[0].shape
    out = code.argument("expanded", S16, 2 * shape.length * shape.degree)
    poly = code.argument("poly", S16, 2 * shape.length, by_prime(transformed, "out"))
    for ntt in TwoPrimes(code, plans):
        ntt.expand(out, poly)
    return check(code.kernel)


def multiply(plans: Plans, transformed: Proof, expanded: Proof, terms: int = 1) -> Proof:
    about = f"Sums {terms} products" if terms > 1 else "Writes the product"
    code = Builder("ntt_multiply", f"{about} of transformed and expanded. `sum` may be `polys`.")
    a, b = by_prime(transformed, "out") * terms, by_prime(expanded, "expanded") * terms
    total = code.argument("sum", S16, 2 * plans[0].shape.length)
    polys, operands = (
        code.argument("polys", S16, len(a), a),
        code.argument("operands", S16, len(b), b),
    )
    for ntt in TwoPrimes(code, plans):
        ntt.multiply(total, polys, operands, terms)
    return check(code.kernel)
