"""Saber in the least RAM: m4.py's transform, but each product is finished before the next begins.

The secret waits in 4 bits a coefficient and is transformed again for each product. A row's sum
waits in 13 bits. So only two transforms are ever in memory.
"""

from __future__ import annotations

from dataclasses import replace
from functools import cache

from anyring.generator.core.bounds import INT16, Interval, require
from anyring.generator.core.check import Proof, check, recheck
from anyring.generator.core.header import kernel_header
from anyring.generator.core.ir import S16, S32, U8, Builder
from anyring.generator.lower.ntt import Ntt
from anyring.generator.plan.transform import Transform
from anyring.generator.schemes.saber import m4, worst_product
from anyring.generator.schemes.saber.m4 import SECRET_BITS, SHAPE, N
from anyring.generator.targets.m4 import simd
from anyring.generator.targets.m4.bitstream import Reader, Writer, each_field
from anyring.generator.targets.m4.printer import assembly
from anyring.schemes import Saber

COMPACT = replace(SHAPE, unroll=16)  # halves the forward transform, for 3% of its time


def files(scheme: Saber) -> dict[str, str]:
    proofs = all_proofs(scheme)
    title = f"{scheme.name} in the least RAM, modulo {m4.transform(scheme).modulus}."
    macros = {"SPARE_WORDS": SHAPE.degree, "SECRET_BITS": SECRET_BITS}
    return {
        **assembly(title, proofs),
        "kernels.h": kernel_header("kernels.h", proofs, macros),
    }


@cache
def all_proofs(scheme: Saber) -> list[Proof]:
    plan, shared = m4.transform(scheme), {p.kernel.name: p for p in m4.all_proofs(scheme)}
    sources = [proof for name, proof in shared.items() if name.startswith(("unpack", "sample"))]
    forward = m4.forward_transform(replace(plan, shape=COMPACT), m4.folded_bounds(sources))
    unpack = m4.unpack_stored_secret("unpack_nibbles", SECRET_BITS)
    secret = recheck(forward, poly=m4.folded_bounds([unpack])).output("poly")
    multiply = _multiply(plan, forward.output("poly"), secret)
    one_product = worst_product(scheme) // scheme.rank
    inverse = m4.inverse_transform(plan, multiply.output("a"), one_product)
    own = [m4.pack_folded("pack_nibbles", SECRET_BITS), unpack, multiply, inverse, _accumulate()]
    # What runs only once for each polynomial of a key or a message is compact.
    sample = m4.sample_secret(scheme, compact=True)
    stored = m4.unpack_stored_secret("unpack_secret", scheme.q_bits, compact=True)
    for proof in (sample, stored):
        fast = shared[proof.kernel.name]
        require(proof.output("folded") <= fast.output("folded"), "the secret is too large")
    public = shared["unpack_matrix"], shared["unpack_rounded"]
    return [forward, *own, *public, sample, stored, *m4.packers(scheme, compact=True)]


def _multiply(plan: Transform, public: Interval, secret: Interval) -> Proof:
    about = "Each transform follows SPARE_WORDS of room. Their product replaces a, from its start."
    code, room = Builder("ntt_multiply_once", about), [None] * SHAPE.degree
    a = code.argument("a", S32, len(room) + N, [*room, *[public] * N])
    b = code.argument("b", S32, len(room) + N, [*room, *[secret] * N])
    a.origin = b.origin = len(room)
    Ntt(code, plan).factors.multiply_once(a, b)
    return check(code.kernel)


def _accumulate() -> Proof:
    code = Builder("add_to_sum", "Adds a product to a sum of 13 bits, and also gives the new sum.")
    total, packed = (
        code.argument("total", S16, N),
        code.argument("packed", U8, N * 13 // 8, U8.range),
    )
    product = code.argument("product", S16, N, INT16)
    reader, writer = Reader(code, packed, Saber.q_bits), Writer(code, packed, Saber.q_bits)
    for i in each_field(code, N, {total: 16, packed: Saber.q_bits, product: 16}):
        if i % 2 == 0:
            both = code.compute(
                simd.add_pairs, reader.pair(i, i + 1, 0), code.load(product, i, S32)
            )
            code.store(total, i, both, S32)
            writer.append(both, 0)
            writer.append(both, 16)
    return check(code.kernel)
