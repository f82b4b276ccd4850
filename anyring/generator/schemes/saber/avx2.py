"""Saber with AVX2: transforms down to degree 2 modulo two primes, joined modulo 2^16."""

from __future__ import annotations

from functools import cache

from anyring.generator.core.bounds import Interval
from anyring.generator.core.check import Proof, check
from anyring.generator.core.header import kernel_header
from anyring.generator.core.ir import S16, Builder, Value
from anyring.generator.plan.transform import Transform
from anyring.generator.schemes.saber.m4 import worst_product
from anyring.generator.targets.avx2 import operations as op
from anyring.generator.targets.avx2 import product
from anyring.generator.targets.avx2.ntt import TwoPrimes, shape
from anyring.generator.targets.avx2.printer import source
from anyring.schemes import Saber

# The least pair that holds the worst product. Small primes need few reductions.
PLANS = [Transform(shape(Saber.n, degree=2), prime) for prime in (3329, 7681)]


def files(scheme: Saber) -> dict[str, str]:
    proofs = all_proofs(scheme)
    return {
        "kernels.c": source(product.title(scheme.name, PLANS), proofs),
        "kernels.h": kernel_header("kernels.h", proofs, {}),
    }


@cache
def all_proofs(scheme: Saber) -> list[Proof]:
    """Every kernel. Each is checked on the bounds that the one before it gives."""
    forward = product.forward("ntt_forward", PLANS, S16, Interval.signed(scheme.q_bits))
    expand = product.expand(PLANS, forward)
    multiply = product.multiply(PLANS, forward, expand, scheme.rank)
    return [forward, expand, multiply, _inverse(scheme, multiply)]


def _inverse(scheme: Saber, multiply: Proof) -> Proof:
    code = Builder("ntt_inverse", "Gives a sum of products modulo 2^16, and overwrites the sum.")
    out = code.argument("out", S16, scheme.n)
    total = code.argument("sum", S16, 2 * scheme.n, product.by_prime(multiply, "sum"))
    primes = TwoPrimes(code, PLANS)

    def write(index: int, low: Value, high: Value) -> None:
        first = primes.constants.splat(PLANS[0].modulus)
        code.store(out, index, code.compute(op.multiply_add_wrapping, low, high, first), op.VECTOR)

    primes.inverse(total, worst_product(scheme), write, [out], centre_digit=True)
    return check(code.kernel)
