"""Saber's products, as each backend.c composes them from the kernels."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from anyring.generator.core.check import Proof
from anyring.generator.core.polynomials import UNKNOWN
from anyring.generator.core.words import Pair, packed
from anyring.generator.product import Product, Ring
from anyring.generator.prove.machine import Array, Machine
from anyring.generator.prove.products import Claim, terms_of
from anyring.generator.schemes.saber.m4 import HALF, SHAPE, N, row_terms
from anyring.schemes import Saber


def _sum_of(terms: int, scheme: Saber) -> Product:
    return Product(Ring(N, -1), 1 << scheme.q_bits, small=scheme.mu // 2, terms=terms)


def m4(scheme: Saber, proofs: Sequence[Proof]) -> Iterator[Claim]:
    for name, terms in {"ntt_multiply": 1, "ntt_multiply_row": row_terms(scheme)}.items():
        yield Claim(_sum_of(scheme.rank, scheme), proofs, partial(_in_batches, name, terms))


def m4stack(scheme: Saber, proofs: Sequence[Proof]) -> Iterator[Claim]:
    yield Claim(_sum_of(1, scheme), proofs, _in_least_memory)


def avx2(scheme: Saber, proofs: Sequence[Proof]) -> Iterator[Claim]:
    yield Claim(_sum_of(scheme.rank, scheme), proofs, _on_vectors)


neon = avx2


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
