"""Saber with Neon: one transform down to degree 4, modulo a prime above twice the worst product."""

from __future__ import annotations

from functools import cache

from anyring.generator.core.bounds import Interval
from anyring.generator.core.check import Proof, check
from anyring.generator.core.header import kernel_header
from anyring.generator.core.ir import S16, S32, Builder, Value
from anyring.generator.plan.transform import Shape, Transform
from anyring.generator.schemes.saber.m4 import worst_product
from anyring.generator.targets.avx2.printer import source
from anyring.generator.targets.neon import ntt
from anyring.generator.targets.neon.operations import NEON, WIDENED_S16, modulo_halfword
from anyring.schemes import Saber

# 6400^2 + 1 is large enough that half the outputs need no centring, and small enough that the
# inverse's sums need no reduction.
PLAN = Transform(Shape(Saber.n, negacyclic=True, passes=((2, 2, 2), (2, 2, 2))), 6400**2 + 1)


def files(scheme: Saber) -> dict[str, str]:
    title = f"{scheme.name}: {PLAN.shape}, modulo {PLAN.modulus}.".replace("·", "x")
    proofs = all_proofs(scheme)
    return {
        "kernels.c": source(title, proofs, NEON),
        "kernels.h": kernel_header("kernels.h", proofs, {}),
    }


@cache
def all_proofs(scheme: Saber) -> list[Proof]:
    """Every kernel. Each is checked on the bounds that the one before it gives."""
    forward = ntt.forward("ntt_forward", PLAN, S16, Interval.signed(scheme.q_bits))
    expand = ntt.expand(PLAN, forward)
    multiply = ntt.multiply(PLAN, forward, expand, scheme.rank)

    code = Builder("ntt_inverse", "Gives a sum of products modulo 2^16, and overwrites the sum.")
    out = code.argument("out", S16, scheme.n)
    total = code.argument("sum", S32, scheme.n, multiply.output("sum"))

    def write(index: int, product: Value) -> None:
        code.store(out, index, code.compute(modulo_halfword, product), WIDENED_S16)

    ntt.Ntt(code, PLAN).inverse(total, worst_product(scheme), write, out)
    return [forward, expand, multiply, check(code.kernel)]
