"""A product and its plan, as one kernel, or as two when the second operand is used again."""

from __future__ import annotations

from anyring.generator.core.bounds import INT16, Interval
from anyring.generator.core.check import Proof, check
from anyring.generator.core.ir import S16, S32, Builder, Kernel
from anyring.generator.lower.multiplier import Transforms
from anyring.generator.lower.word_multiplier import WordMultiplier, WordTransforms
from anyring.generator.plan.splitting import Splitting
from anyring.generator.product import Product
from anyring.generator.targets.m4.toom import Toom

__all__ = ["Plan", "lower", "prepare_and_multiply"]

Plan = Transforms | Splitting


def lower(name: str, product: Product, plan: Plan) -> Kernel:
    """name(out, a, b), not yet checked. `out` may be `a` or `b`."""
    assignment, n = "+=" if product.accumulates else "=", product.ring.n
    about = f"out {assignment} a b in {product}. {plan}."
    code = plan.builder(name, about) if isinstance(plan, Transforms) else Builder(name, about)
    out = code.argument("out", product.kind, n, product.addend)
    a = code.argument("a", product.kind, product.terms * n, product.first_operand)
    b = code.argument("b", product.second_kind, product.terms * n, product.second_operand)
    if isinstance(plan, Transforms):
        plan.multiplier(code, product).write(out, a, b)
    else:
        toom = Toom(code, product, plan)
        prepared = code.scratch("prepared", S16, toom.prepared_length)
        toom.prepare(prepared, b)
        toom.multiply(out, a, prepared.fork())
    return code.kernel


def prepare_and_multiply(
    prefix: str, product: Product, plan: WordTransforms | Splitting
) -> tuple[Proof, Proof]:
    """prefix_prepare(prepared, b) and prefix_multiply(out, a, prepared). `out` may be `a`.

    Toom-Cook and Toeplitz work modulo 2^16, so their operands need not be centred.
    """
    n, wraps = product.ring.n, isinstance(plan, Splitting)

    def start(step: str, about: str) -> tuple[Builder, WordMultiplier | Toom]:
        code = Builder(f"{prefix}_{step}", about)
        if isinstance(plan, Splitting):
            return code, Toom(code, product, plan)
        return code, plan.multiplier(code, product)

    def operand(bound: Interval) -> Interval:
        return INT16 if wraps else bound

    code, steps = start("prepare", f"Prepares b for any number of calls of {prefix}_multiply.")
    kind, length = S16 if wraps else S32, steps.prepared_length
    prepared = code.argument("prepared", kind, length)
    steps.prepare(prepared, code.argument("b", product.kind, n, operand(product.second_operand)))
    first = check(code.kernel)

    code, steps = start("multiply", f"out = a b in {product}. {plan}.")
    out = code.argument("out", product.kind, n)
    a = code.argument("a", product.kind, n, operand(product.first_operand))
    lanes = first.output("prepared")
    holds = lanes if isinstance(plan, Splitting) else plan.element(lanes)
    steps.multiply(out, a, code.argument("prepared", kind, length, holds))
    return first, check(code.kernel)
