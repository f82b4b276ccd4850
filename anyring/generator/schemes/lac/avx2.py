"""LAC with AVX2: transforms of raw bytes modulo two small primes, joined modulo 251."""

from __future__ import annotations

from functools import cache

from anyring.generator.core.bounds import Interval, centre
from anyring.generator.core.check import Proof, check
from anyring.generator.core.header import kernel_header
from anyring.generator.core.ir import S8, S16, U8, Builder, Value
from anyring.generator.plan.transform import Transform
from anyring.generator.schemes.lac import bch, worst_product
from anyring.generator.targets.avx2 import operations as op
from anyring.generator.targets.avx2 import product
from anyring.generator.targets.avx2.ntt import TwoPrimes, centred, shape
from anyring.generator.targets.avx2.printer import source
from anyring.schemes import Lac

LEAVES = 128
PRIMES = (769, 3329)


def plans(scheme: Lac) -> list[Transform]:
    return [Transform(shape(scheme.n, scheme.n // LEAVES), prime) for prime in PRIMES]


def files(scheme: Lac) -> dict[str, str]:
    proofs, macros = all_proofs(scheme), {"EXPANDED_LANES": 2 * scheme.n**2 // LEAVES}
    return {
        "kernels.c": source(product.title(scheme.name, plans(scheme)), proofs),
        "kernels.h": kernel_header("kernels.h", proofs, macros),
        "bch_tables.h": bch.vector_tables(scheme),
    }


@cache
def all_proofs(scheme: Lac) -> list[Proof]:
    """Every kernel. Each is checked on the bounds that the one before it gives."""
    short = product.forward("ntt_short", plans(scheme), S8, Interval(-1, 1))
    public = product.forward("ntt_bytes", plans(scheme), U8, U8.range)
    expand = product.expand(plans(scheme), short)
    multiply = product.multiply(plans(scheme), public, expand)
    return [short, public, expand, multiply, _inverse(scheme, multiply)]


def _inverse(scheme: Lac, multiply: Proof) -> Proof:
    about = f"Gives product + e modulo {scheme.q}, and overwrites the product. `out` may be `e`."
    code, n = Builder("ntt_inverse_add", about), scheme.n
    out = code.argument("out", U8, n)
    work = code.argument("product", S16, 2 * n, product.by_prime(multiply, "sum"))
    e = code.argument("e", S8, n, S8.range)
    primes = TwoPrimes(code, plans(scheme))
    splat = primes.constants.splat

    def write(index: int, low: Value, high: Value) -> None:
        total = code.compute(op.multiply, high, splat(centre(PRIMES[0], scheme.q)))
        for term in (low, code.load(e, index, op.WIDENED_S8)):
            total = code.compute(op.add, total, term)
        total = centred(code, primes.constants, total, scheme.q)
        total = code.compute(op.make_positive, total, splat(scheme.q))
        code.store(out, index, total, op.WIDENED_U8)

    primes.inverse(work, worst_product(scheme), write, [out, e], centre_digit=False)
    return check(code.kernel)
