"""Saber's vector kernels against big-integer arithmetic, and against their proved bounds."""

import numpy as np
import pytest
from matrix import scheme_of, targets
from models import saber as model

from anyring.generator import kernel_generator
from anyring.generator.core.bounds import BoundError
from anyring.generator.schemes.saber import avx2, vector, worst_product
from anyring.generator.schemes.vector_kernels import VectorKernels
from anyring.schemes import SCHEMES

N = 256
every_target = targets("avx2", "neon", only="saber")


def checked_product(library, target, big, small):
    scheme = SCHEMES[scheme_of(target)]
    generator = kernel_generator(scheme, target.partition("/")[2])
    proofs = {proof.kernel.name: proof for proof in generator.all_proofs(scheme)}

    def run(name, *inputs):
        buffer = proofs[name].kernel.arguments[0].buffer
        out = np.zeros(buffer.count, f"i{buffer.kind.size}")
        library.call(name, out, *inputs)
        bounds = proofs[name].outputs[buffer.name]
        assert all(b.low <= x <= b.high for b, x in zip(bounds, out.tolist(), strict=True)), name
        return out

    polys, secrets = ([run("ntt_forward", p.astype(np.int16)) for p in v] for v in (big, small))
    secrets = np.array([run("ntt_expand", secret) for secret in secrets])
    expected = model.Saber(scheme.name).dot(big, small)
    product = run("ntt_inverse", run("ntt_multiply", np.array(polys), secrets))
    assert (product == expected.astype(np.int16)).all()
    return expected


@every_target
@pytest.mark.verify("worst cases")
def test_random_and_extreme_operands(load, target):
    scheme, random = SCHEMES[scheme_of(target)], np.random.default_rng(1)
    top, size = scheme.mu // 2, (scheme.rank, N)
    for bigs, smalls in ((range(-4096, 4096), range(-top, top + 1)), ([-4096, 4095], [-top, top])):
        for _ in range(4):
            big, small = random.choice(bigs, size), random.choice(smalls, size)
            checked_product(load(target), target, big, small)


@every_target
@pytest.mark.verify("worst cases")
def test_the_worst_product(load, target):
    scheme = SCHEMES[scheme_of(target)]
    big = np.full((scheme.rank, N), -4096)
    for position in range(0, N, 15):
        for sign in (1, -1):
            small = np.tile(np.where(np.arange(N) <= position, -sign, sign), (scheme.rank, 1))
            product = checked_product(load(target), target, big, small * (scheme.mu // 2))
            assert product[position] == sign * worst_product(scheme)


def test_primes_too_small_for_the_worst_product_are_refused():
    product = VectorKernels(avx2.PRODUCT.target, avx2.PRODUCT.shape, 769, 7681)
    with pytest.raises(BoundError, match="too small for products"):
        vector.all_proofs(product, SCHEMES["saber"])
