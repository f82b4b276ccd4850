"""The Cortex-M4 binary against big-integer arithmetic, and against the bounds that were proved."""

import numpy as np
import pytest
from matrix import only_in_full, scheme_of, targets
from models import saber as model

from anyring.generator.core.bounds import BoundError
from anyring.generator.plan.transform import Transform, primes_with_short_root
from anyring.generator.schemes.saber import m4, worst_product
from anyring.schemes import SCHEMES

N = 256
every_target = targets("m4", only="saber/m4$")


def worst_case(test):
    return pytest.mark.verify("worst cases")(every_target(test))


class Kernels:
    """Calls kernels in the back end's order, and holds each result to its proved bound."""

    def __init__(self, library, name):
        self.library, self.scheme = library, SCHEMES[name]
        self.plan = m4.transform(self.scheme)
        self.proofs = {proof.kernel.name: proof for proof in m4.proofs(self.scheme, self.plan)}

    def run(self, name, out, *inputs):
        self.library.call(name, out, *(x if isinstance(x, bytes) else x.copy() for x in inputs))
        proof = self.proofs[name]
        bound = proof.output(proof.kernel.arguments[0].buffer.name)
        assert bound.low <= out.min() and out.max() <= bound.high, name
        return out

    def forward(self, unpacker, coefficients):
        poly = np.zeros(N, np.int32)
        self.library.call(unpacker, poly, model.pack(coefficients, 13))
        return self.run("ntt_forward", poly)

    def dot(self, big, small, kernel):
        terms = m4.row_terms(self.scheme) if kernel == "ntt_multiply_row" else 1
        polys = np.array([self.forward("unpack_matrix", a) for a in big])
        secrets = np.zeros((len(small), m4.SHAPE.expanded_length), np.int32)
        for expanded, s in zip(secrets, small, strict=True):
            self.run("ntt_expand", expanded, self.forward("unpack_secret", s))
        total = np.zeros(N, np.int32)
        for i in range(0, len(big), terms):
            self.run(kernel + "_add" * (i > 0), total, polys[i : i + terms], secrets[i : i + terms])
        return self.run("ntt_inverse", np.zeros(N, np.int16), total)

    def assert_product(self, big, small, kernel="ntt_multiply_row"):
        expected = model.Saber(self.scheme.name).dot(big, small)
        assert (self.dot(big, small, kernel) == expected.astype(np.int16)).all()
        return expected


@pytest.fixture
def kernels(load, target):
    return Kernels(load(target, checked=False), scheme_of(target))


@pytest.mark.parametrize("kernel", ["ntt_multiply", "ntt_multiply_row"])
@every_target
def test_random_products(kernels, kernel):
    random, shape, top = np.random.default_rng(1), (kernels.scheme.rank, N), kernels.scheme.mu // 2
    for _ in range(5):
        big, small = random.integers(-4096, 4096, shape), random.integers(-top, top + 1, shape)
        kernels.assert_product(big, small, kernel)


@pytest.mark.parametrize("sign", [1, -1])
@worst_case
def test_the_worst_product_in_every_position(kernels, sign):
    scheme = kernels.scheme
    big = np.full((scheme.rank, N), -4096)
    for position in range(0, N, 1 if scheme.name == "lightsaber" else 17):
        small = np.tile(np.where(np.arange(N) <= position, -sign, sign), (scheme.rank, 1))
        kernel = "ntt_multiply" if position % 2 else "ntt_multiply_row"
        product = kernels.assert_product(big, small * (scheme.mu // 2), kernel)
        assert product[position] == sign * m4.worst_product(scheme)


@worst_case
def test_operands_of_extremes(kernels):
    """The first layer is exact, so every mix of extremes takes it to its bound."""
    random, shape, top = np.random.default_rng(2), (kernels.scheme.rank, N), kernels.scheme.mu // 2
    for _ in range(10):
        kernels.assert_product(
            random.choice([-4096, 4095], shape), random.choice([-top, top], shape)
        )


@every_target
def test_the_forward_transform_evaluates_at_the_planned_roots(kernels):
    plan, poly = kernels.plan, np.random.default_rng(3).integers(-4096, 4096, N)
    result = kernels.forward("unpack_matrix", poly).reshape(-1, 4)
    for residue, exponent in zip(result, plan.exponents[-1], strict=True):
        powers = np.array([plan.power(exponent * k) for k in range(N // 4)])
        assert not ((m4.LANE_SCALE * powers @ poly.reshape(-1, 4) - residue) % plan.modulus).any()


@worst_case
def test_the_inverse_takes_sums_across_its_whole_input_range(kernels):
    """A constant vector is the worst case for layers that only add."""
    modulus = kernels.plan.modulus
    limit = kernels.proofs["ntt_inverse"].kernel.arguments[1].buffer.holds.high
    for constant in (1, -1, m4.worst_product(kernels.scheme), -m4.worst_product(kernels.scheme)):
        residue = constant * m4.LANE_SCALE * pow(2, -32, modulus) % modulus
        for value in range(-limit + (residue + limit) % modulus, limit + 1, modulus):
            out = kernels.run("ntt_inverse", np.zeros(N, np.int16), np.full(N, value, np.int32))
            assert (out == np.array([constant] * 4 + [0] * (N - 4)).astype(np.int16)).all()


@worst_case
def test_sampling_gives_every_bit_pattern_its_binomial(kernels):
    mu = kernels.scheme.mu
    for start in range(0, 1 << mu, N):
        patterns = (start + np.arange(N)) % (1 << mu)
        folded = np.zeros((N // 2, 2), np.int16)
        kernels.run("sample_binomial", folded, model.pack(patterns, mu))
        bits = patterns[:, None] >> np.arange(mu) & 1
        assert (folded.T.ravel() == bits[:, : mu // 2].sum(1) - bits[:, mu // 2 :].sum(1)).all()


@worst_case
def test_rounding_over_its_whole_range(kernels):
    for poly in np.arange(-(1 << 13), 1 << 13).reshape(-1, N):
        packed = kernels.run("pack_rounded", np.zeros(320, np.uint8), poly.astype(np.int16))
        assert packed.tobytes() == model.pack((poly + 4) >> 3, 10)


@pytest.mark.verify("worst cases")
@targets("m4", only="saber/m4stack")
def test_single_products_of_extremes_add_up_in_13_bits(load, target):
    scheme, random = SCHEMES[scheme_of(target)], np.random.default_rng(4)
    call, top, spare = load(target).call, scheme.mu // 2, m4.SHAPE.degree
    big = [np.full(N, -4096), np.full(N, 4095), *random.choice([-4096, 4095], (4, N))]
    small = [np.full(N, top), np.full(N, -top), *random.choice([-top, top], (4, N))]
    packed, total = bytearray(13 * N // 8), np.zeros(N, np.int16)

    def transformed(unpacker, fields):
        poly = np.zeros(N, np.int32)
        call(unpacker, poly, fields)
        call("ntt_forward", poly)
        return np.concatenate([np.zeros(spare, np.int32), poly])

    for a, s in zip(big, small, strict=True):
        operand, product = transformed("unpack_matrix", model.pack(a, 13)), np.zeros(N, np.int16)
        call("ntt_multiply_once", operand, transformed("unpack_nibbles", model.pack(s, 4)))
        call("ntt_inverse", product, operand)
        call("add_to_sum", total, packed, product)
    expected = model.Saber(scheme.name).dot(np.array(big), np.array(small))
    assert packed == model.pack(expected, 13) == model.pack(total.astype(int), 13)


def test_a_prime_too_small_for_the_worst_product_is_refused():
    scheme = SCHEMES["saber"]
    prime = next(primes_with_short_root(m4.SHAPE, m4.worst_product(scheme)))
    with pytest.raises(BoundError, match="too small for products"):
        m4.proofs(scheme, Transform(m4.SHAPE, prime))


@pytest.mark.parametrize("name", ["lightsaber", *map(only_in_full, ["saber", "firesaber"])])
def test_the_prime_is_the_least_that_needs_no_reduction(name):
    scheme = SCHEMES[name]
    for prime in primes_with_short_root(m4.SHAPE, 2 * worst_product(scheme)):
        if not any(proof.reductions for proof in m4.proofs(scheme, Transform(m4.SHAPE, prime))):
            break
    assert prime == m4.transform(scheme).modulus
