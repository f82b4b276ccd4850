"""Saber's products, as each backend.c composes them from the kernels."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from anyring.generator.algebra.machine import Array, Machine
from anyring.generator.algebra.polynomials import UNKNOWN
from anyring.generator.algebra.products import Claim, terms_of
from anyring.generator.algebra.words import Pair, packed
from anyring.generator.core.check import Proof
from anyring.generator.product import Product, Ring
from anyring.generator.schemes.saber.m4 import HALF, SHAPE, N, row_terms
from anyring.schemes import Saber


def claims(scheme: Saber, proofs: Sequence[Proof]) -> list[Claim]:
    names = {proof.kernel.name for proof in proofs}
    product = partial(Product, Ring(N, -1), 1 << scheme.q_bits, small=scheme.mu // 2)
    if "ntt_multiply_once" in names:
        return [Claim(product(), proofs, _in_least_memory)]
    if "ntt_multiply_row" not in names:
        return [Claim(product(terms=scheme.rank), proofs, _on_vectors)]
    ways = {"ntt_multiply": 1, "ntt_multiply_row": row_terms(scheme)}
    return [
        Claim(product(terms=scheme.rank), proofs, partial(_in_batches, name, terms))
        for name, terms in ways.items()
    ]


def _on_vectors(machine: Machine, a: Array, b: Array) -> Array:
    row, expanded = [], []
    for public, secret in zip(terms_of(a, N), terms_of(b, N), strict=True):
        row += machine.call("ntt_forward", [], public)
        expanded += machine.call("ntt_expand", [], machine.call("ntt_forward", [], secret))
    return machine.call("ntt_inverse", [], machine.call("ntt_multiply", row, row, expanded))


def _public(machine: Machine, a: Array) -> Array:
    return machine.call("ntt_forward", machine.call("unpack_matrix", [], packed(a, Saber.q_bits)))


def _secret(machine: Machine, b: Array) -> Array:
    return machine.call("ntt_forward", [*map(Pair, b[:HALF], b[HALF:])])


def _in_batches(name: str, terms: int, machine: Machine, a: Array, b: Array) -> Array:
    total: Array = []
    for publics, secrets in zip(terms_of(a, terms * N), terms_of(b, terms * N), strict=True):
        batch, expanded = [], []
        for public, secret in zip(terms_of(publics, N), terms_of(secrets, N), strict=True):
            batch += _public(machine, public)
            expanded += machine.call("ntt_expand", [], _secret(machine, secret))
        total = machine.call(f"{name}_add" if total else name, total or batch, batch, expanded)
    return machine.call("ntt_inverse", [], total)


def _in_least_memory(machine: Machine, a: Array, b: Array) -> Array:
    room = [UNKNOWN] * SHAPE.degree
    operands = room + _public(machine, a), room + _secret(machine, b)
    return machine.call("ntt_inverse", [], machine.call("ntt_multiply_once", *operands))
