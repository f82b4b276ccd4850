"""LAC on the Cortex-M4: one incomplete NTT on raw bytes, modulo the prime 24^4 + 1.

Its eighth roots of unity are powers of 24 and fit in 16 bits, so the first two layers of either
operand need no reduction.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from anyring.generator.core import scalar as op
from anyring.generator.core.bounds import INT16, INT32, Interval, require
from anyring.generator.core.check import Proof, check
from anyring.generator.core.header import kernel_header
from anyring.generator.core.integers import WORD
from anyring.generator.core.ir import S8, S32, U8, Builder, Kind, Pointer, Twiddles, Value
from anyring.generator.core.operation import of_numbers, operation
from anyring.generator.core.rules import REDUCED
from anyring.generator.lower.ntt import Ntt, Sink, Source, expansion
from anyring.generator.plan.transform import Transform, halving
from anyring.generator.schemes.lac import MODULUS, bch, worst_product
from anyring.generator.targets.m4.printer import assembly
from anyring.schemes import Lac

# To factors of degree 8. One more layer takes slightly more modelled cycles.
SHAPES = {
    512: replace(halving(512, 2, 2, 2), inverse_sizes=(1, 2, 3), unroll=32),
    1024: replace(halving(1024, 3, 2, 2), inverse_sizes=(2, 2, 3)),
}


@operation(
    "smulbb {first}, {a}, {u}",
    "smlabb {out}, {b}, {v}, {first}",
    residues="keeps",
    meaning=of_numbers(lambda _, a, u, b, v: a * u + b * v),
)
def short_combination(a: Interval, u: Interval, b: Interval, v: Interval) -> Interval:
    """a u + b v, with no reduction."""
    require(all(x <= INT16 for x in (a, u, b, v)), "all factors must fit in 16 bits")
    return (a * u + b * v).within(INT32)


@operation(
    "mul {fraction}, {a}, {reciprocal}",
    "add {fraction}, {fraction}, #{bias}",
    "umull {low}, {out}, {fraction}, {modulus}",
    residues="lifts",
    meaning=REDUCED,
)
def canonical(a: Interval, reciprocal: Interval, bias: int, modulus: Interval) -> Interval:
    """a mod modulus, from the fraction of a / modulus. The reciprocal is 2^32 / modulus.

    The last product is 2^32 out + excess.
    """
    shortfall = Interval.exactly(WORD - reciprocal.value * modulus.value)
    excess = Interval.exactly(bias) * modulus - a * shortfall
    require(excess <= Interval.unsigned(32), "the reciprocal is too coarse")
    return Interval(0, modulus.value - 1)


def transform(scheme: Lac) -> Transform:
    return Transform(SHAPES[scheme.n], MODULUS)


def files(scheme: Lac) -> dict[str, str]:
    plan, checked = transform(scheme), all_proofs(scheme)
    title = f"{scheme.name}: {plan.shape}, modulo {plan.modulus}."
    macros = {"EXPANDED_WORDS": plan.shape.expanded_length}
    return {
        **assembly(title, checked),
        "kernels.h": kernel_header("kernels.h", checked, macros),
        "bch_tables.h": bch.sliced_tables(scheme),
    }


@cache
def all_proofs(scheme: Lac) -> list[Proof]:
    """Every kernel. Each is checked on the bounds that the one before it gives."""
    plan = transform(scheme)
    short = _forward("ntt_short", "Transforms a short polynomial.", plan, S8, Interval(-1, 1))
    public = _forward("ntt_bytes", "Transforms bytes as they are.", plan, U8, U8.range)
    expand = expansion(plan, short.output("out"))
    multiply = _multiply(plan, public.output("out"), expand.output("expanded"))
    return [short, public, expand, multiply, _inverse(scheme, multiply.output("poly"))]


def _two_layers(code: Builder, plan: Transform, array: Pointer, ternary: bool) -> Source:
    """Evaluates a + b y + c y^2 + d y^3 at each root ±ζ, as (a + c ζ^2) ± (b ζ + d ζ^3)."""

    def root(exponent: int) -> Value:
        return code.constant(
            plan.power(exponent), Twiddles("z", plan.modulus, [plan.power(exponent)])
        )

    def read(indices: Sequence[int]) -> list[Value]:
        values, quarter = [code.load(array, index) for index in indices], len(indices) // 4
        for i in range(quarter):
            a, b, c, d = values[i::quarter]
            evens = code.compute_all(op.short_butterfly, a, c, root(plan.exponents[1][0]))
            odds = ternary and code.compute_all(
                op.short_butterfly, b, d, root(plan.exponents[1][0])
            )
            results: list[Value] = []
            for k, zeta in enumerate(plan.exponents[2][::2]):
                if odds:
                    results += code.compute_all(op.short_butterfly, evens[k], odds[k], root(zeta))
                else:
                    odd = code.compute(short_combination, b, root(zeta), d, root(3 * zeta))
                    results += code.compute_all(op.sum_and_difference, evens[k], odd)
            values[i::quarter] = results
        code.mark("layer 2", *values)
        return values

    return Source(read, {array: 1}, plan.shape.length, layers_done=2)


def _forward(name: str, about: str, plan: Transform, kind: Kind, holds: Interval) -> Proof:
    code, n = Builder(name, about), plan.shape.length
    out, array = code.argument("out", S32, n), code.argument("in", kind, n, holds)
    Ntt(code, plan).forward(out, _two_layers(code, plan, array, ternary=holds.magnitude == 1))
    return check(code.kernel)


def _multiply(plan: Transform, transformed: Interval, expanded: Interval) -> Proof:
    code = Builder("ntt_multiply", "Multiplies a transformed polynomial in place.")
    poly = code.argument("poly", S32, plan.shape.length, transformed)
    operand = code.argument("operand", S32, plan.shape.expanded_length, expanded)
    Ntt(code, plan).factors.multiply(poly, poly, operand)
    return check(code.kernel)


def _inverse(scheme: Lac, products: Interval) -> Proof:
    about = f"Gives product + e modulo {scheme.q}, and overwrites the product. `out` may be `e`."
    code, n = Builder("ntt_inverse_add", about), scheme.n
    out, product = code.argument("out", U8, n), code.argument("product", S32, n, products)
    e = code.argument("e", S8, n, S8.range)
    ntt = Ntt(code, transform(scheme))

    def write(index: int, residue: Value) -> None:
        integer = ntt.arithmetic.lift(residue, worst_product(scheme))
        total = code.compute(op.add, integer, code.load(e, index))
        reciprocal, q = code.constant(WORD // scheme.q), code.constant(scheme.q)
        code.store(out, index, code.compute(canonical, total, reciprocal, 1 << 23, q))

    ntt.inverse(product, Sink(write, {out: 1, e: 1}))
    return check(code.kernel)
