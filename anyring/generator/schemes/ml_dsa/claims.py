"""ML-DSA's products, as the C composes them from the kernels."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from anyring.generator.core.check import Proof
from anyring.generator.product import Product, Ring
from anyring.generator.prove.machine import Array, Machine
from anyring.generator.prove.products import Claim, terms_of
from anyring.generator.schemes.ml_dsa.m4 import SMALL_CHUNK
from anyring.schemes import MlDsa

N = MlDsa.n


def _sum_of(terms: int) -> Product:
    return Product(Ring(N, -1), MlDsa.q, terms=terms)


def m4(scheme: MlDsa, proofs: Sequence[Proof], least_memory: bool = False) -> Iterator[Claim]:
    yield Claim(_sum_of(1 + scheme.columns), proofs, partial(_term_by_term, least_memory))
    if not least_memory:
        yield Claim(_sum_of(scheme.columns), proofs, partial(_at_once, "ntt_inner_product"))
        yield Claim(_sum_of(1 + scheme.columns), proofs, _with_expanded_key)


def avx2(scheme: MlDsa, proofs: Sequence[Proof]) -> Iterator[Claim]:
    yield Claim(_sum_of(1), proofs, partial(_at_once, "ntt_product"))
    yield Claim(_sum_of(scheme.columns), proofs, partial(_at_once, "ntt_inner_product"))


neon = avx2


def _with_expanded_key(machine: Machine, a: Array, b: Array) -> Array:
    """As in verification: a row of the matrix at once, and then one product."""
    a, b = _transformed(machine, a), _transformed(machine, b)
    total = machine.call("ntt_inner_product", [], a[N:], b[N:])
    return machine.call("ntt_inverse", machine.call("ntt_multiply_add", total, a[:N], b[:N]))


def _transformed(machine: Machine, vector: Array) -> Array:
    return [x for poly in terms_of(vector, N) for x in machine.call("ntt_forward", poly)]


def _at_once(name: str, machine: Machine, a: Array, b: Array) -> Array:
    total = machine.call(name, [], _transformed(machine, a), _transformed(machine, b))
    return machine.call("ntt_inverse", total)


def _term_by_term(in_24_bits: bool, machine: Machine, a: Array, b: Array) -> Array:
    """As in verification: one product, and then a row of the matrix in chunks."""

    def stored(poly: Array) -> Array:
        return machine.call("store_poly", [], poly) if in_24_bits else poly

    a, b, chunk = (
        _transformed(machine, a),
        _transformed(machine, b),
        SMALL_CHUNK if in_24_bits else N,
    )
    first = a[:N]
    total = stored(machine.call("ntt_multiply", first, first, stored(b[:N])))
    parts = terms_of(total, len(total) * chunk // N)
    for index, operands in enumerate(
        zip(terms_of(a[N:], chunk), terms_of(b[N:], chunk), strict=True)
    ):
        at = index % len(parts)
        parts[at] = machine.call("ntt_multiply_add", parts[at], *operands)
    total = [x for part in parts for x in part]
    return machine.call(
        "ntt_inverse", machine.call("load_poly", [], total) if in_24_bits else total
    )
