"""LAC with Neon: one transform of raw bytes down to degree 4."""

from __future__ import annotations

from functools import cache

from anyring.generator.core.bounds import Interval
from anyring.generator.core.check import Proof, check
from anyring.generator.core.header import kernel_header
from anyring.generator.core.ir import S8, S32, U8, Builder, Value
from anyring.generator.plan.transform import Shape, Transform
from anyring.generator.schemes.lac import bch, worst_product
from anyring.generator.schemes.lac.m4 import MODULUS
from anyring.generator.targets.avx2.printer import source
from anyring.generator.targets.neon import ntt
from anyring.generator.targets.neon import operations as op
from anyring.schemes import Lac

PASSES = {512: ((2, 2), (2, 2, 2), (2, 2)), 1024: ((2, 2, 2), (2, 2, 2), (2, 2))}


def transform(scheme: Lac) -> Transform:
    return Transform(Shape(scheme.n, negacyclic=True, passes=PASSES[scheme.n]), MODULUS)


def files(scheme: Lac) -> dict[str, str]:
    plan, proofs = transform(scheme), all_proofs(scheme)
    title = f"{scheme.name}: {plan.shape}, modulo {plan.modulus}.".replace("·", "x")
    return {
        "kernels.c": source(title, proofs, op.NEON),
        "kernels.h": kernel_header("kernels.h", proofs, {}),
        "bch_tables.h": bch.sliced_tables(scheme),
    }


@cache
def all_proofs(scheme: Lac) -> list[Proof]:
    """Every kernel. Each is checked on the bounds that the one before it gives."""
    plan = transform(scheme)
    short = ntt.forward("ntt_short", plan, S8, Interval(-1, 1))
    public = ntt.forward("ntt_bytes", plan, U8, U8.range)
    expand = ntt.expand(plan, short)
    multiply = ntt.multiply(plan, public, expand)
    return [short, public, expand, multiply, _inverse(scheme, multiply.output("sum"))]


def _inverse(scheme: Lac, products: Interval) -> Proof:
    about = f"Gives product + e modulo {scheme.q}, and overwrites the product. `out` may be `e`."
    code, n = Builder("ntt_inverse_add", about), scheme.n
    out, work = code.argument("out", U8, n), code.argument("product", S32, n, products)
    e = code.argument("e", S8, n, S8.range)

    def write(index: int, product: Value) -> None:
        reducer, code.reducer = code.reducer, None  # these are integers, not residues
        total = code.compute(op.add, product, ntt.load_widened(code, e, index))
        reciprocal, q = code.constant(ntt.reciprocal(scheme.q)), code.constant(scheme.q)
        total = code.compute(op.barrett_reduce, total, reciprocal, q)
        code.store(out, index, code.compute(op.make_positive, total, q), op.WIDENED_U8)
        code.reducer = reducer

    ntt.Ntt(code, transform(scheme)).inverse(work, worst_product(scheme), write, out, e)
    return check(code.kernel)
