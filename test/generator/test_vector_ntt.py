"""The one vector NTT, on both targets, at both widths and in both orders, against big integers."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pytest

from anyring.generator.core.bounds import BoundError, Interval
from anyring.generator.core.check import check
from anyring.generator.core.header import kernel_header
from anyring.generator.core.lanes import VectorBuilder
from anyring.generator.lower.vector_ntt import VectorNtt
from anyring.generator.plan.transform import Shape, Transform, halving
from anyring.generator.schemes.ml_dsa import vector as ml_dsa
from anyring.generator.schemes.ml_kem import vector as ml_kem
from anyring.generator.targets.avx2 import operations as avx2
from anyring.generator.targets.intrinsics import source
from anyring.generator.targets.neon import operations as neon
from anyring.schemes import SCHEMES

pytestmark = pytest.mark.verify("worst cases", row="the vector NTT")
TARGETS = {"avx2": avx2, "neon": neon}
N = 256


@dataclass(frozen=True)
class Case:
    bits: int
    modulus: int
    passes: tuple[int, ...]
    standard_order: bool

    def __str__(self):
        order = "standard" if self.standard_order else "own"
        return f"{self.bits}_{self.modulus}_{''.join(map(str, self.passes))}_{order}"

    @property
    def plan(self):
        return Transform(halving(N, *self.passes), self.modulus)


CASES = [
    Case(16, 7681, (2, 6), standard_order=True),  # down to single lanes
    Case(16, 7681, (1, 2, 4), standard_order=False),  # two loops in the middle pass
    Case(16, 3329, (2, 1), standard_order=True),  # factors of several vectors
    Case(32, 8380417, (2, 2, 4), standard_order=True),
    Case(32, 8380417, (3, 5), standard_order=False),
]
STANDARDS = {"ml-kem-768": (ml_kem, 16), "ml-dsa-44": (ml_dsa, 32)}


def lanes(target, bits):
    return getattr(TARGETS[target], f"LANES_{bits}")


def transforms(target, case):
    """The forward kernel, an inverse that scales back to the input, and each lane's ζ."""
    proofs, holds, q = [], Interval.around_zero(case.modulus // 2), case.modulus
    for name in ("forward", "inverse"):
        code = VectorBuilder(f"{name}_{case}", "", lanes(target, case.bits))
        a = code.argument("a", code.target.lane, N, holds)
        ntt = VectorNtt(code, case.plan, case.standard_order)
        if name == "forward":
            ntt.forward(a, a)
        else:
            ntt.inverse(a, scale=pow(case.plan.shape.leaves, -1, q))
        proofs.append(check(code.kernel))
        holds = proofs[-1].output("a")
    return proofs, np.ravel(ntt.zetas()).tolist()


@cache
def sources(target):
    proofs = [proof for case in CASES for proof in transforms(target, case)[0]]
    for name, (family, bits) in STANDARDS.items():
        for proof in family.vector_proofs(SCHEMES[name], lanes(target, bits)):
            proof.kernel.name += f"_{bits}"
            for table in proof.kernel.tables:
                table.name += f"_{bits}"
            proofs.append(proof)
    return {"ntts.c": source("", proofs, "ntts.h"), "ntts.h": kernel_header("ntts.h", proofs, {})}


@pytest.fixture(params=TARGETS)
def target(request):
    return request.param


@pytest.fixture
def run(load, target):
    """Calls a kernel whose first argument is its output. Any implementation has a vector.h."""
    library = load(f"lightsaber/{target}", sources=sources(target), checked=False)

    def run(name, bits, *arrays):
        arrays = [np.array(each, f"i{bits // 8}") for each in arrays]
        library.call(name, *arrays)
        return arrays[0].astype(object)

    return run


def operands(limit, count=N):
    random = np.random.default_rng(0)
    yield np.full(count, limit, object)
    yield random.choice([-limit, limit], count).astype(object)
    yield random.integers(-limit, limit + 1, count).astype(object)


def remainder(poly, degree, zeta, q):
    total = 0
    for block in poly.reshape(-1, degree)[::-1]:
        total = (total * zeta + block) % q
    return total.tolist()


def standard_ntt(poly, layers, root, q):
    """Twiddle i is x^degree - root^(2 BitRev(i) + 1), as FIPS 203 and 204 define it."""
    exponents = (2 * int(f"{i:0{layers}b}"[::-1], 2) + 1 for i in range(1 << layers))
    return [x for e in exponents for x in remainder(poly, N >> layers, pow(root, e, q), q)]


def negacyclic_product(a, b):
    full = np.append(np.convolve(a, b), 0)
    return full[:N] - full[N:]


@pytest.mark.parametrize("case", CASES, ids=str)
def test_there_and_back(run, target, case):
    q, degree, zetas = case.modulus, case.plan.shape.degree, transforms(target, case)[1]
    for poly in operands(q // 2):
        transformed = run(f"forward_{case}", case.bits, poly)
        expected = [x for zeta in zetas[::degree] for x in remainder(poly, degree, zeta, q)]
        assert (transformed % q).tolist() == expected
        if case.standard_order:
            assert expected == standard_ntt(poly, sum(case.passes), case.plan.power(1), q)
        assert not ((run(f"inverse_{case}", case.bits, transformed) - poly) % q).any()


@pytest.mark.parametrize("name", STANDARDS)
def test_the_standards_kernels_multiply_in_the_standards_order(run, target, name):
    scheme, bits = SCHEMES[name], STANDARDS[name][1]
    q, terms = scheme.q, scheme.k if bits == 16 else scheme.columns
    for polys in operands(q, 2 * terms * N):
        polys = polys.reshape(-1, N)
        transformed = np.array([run(f"ntt_forward_{bits}", bits, poly) for poly in polys])
        assert (transformed[0] % q).tolist() == standard_ntt(
            polys[0], scheme.layers, scheme.root, q
        )
        a, b = transformed[:terms] % q, transformed[terms:]
        if bits == 16:
            length = (
                ml_kem.vector_proofs(scheme, lanes(target, 16))[1].kernel.arguments[0].buffer.count
            )
            b = [run("ntt_prepare_16", bits, [0] * length, each) for each in b]
        product = run(f"ntt_inner_product_{bits}", bits, [0] * N, a, b)
        expected = sum(map(negacyclic_product, polys[:terms], polys[terms:]))
        assert not ((run(f"ntt_inverse_{bits}", bits, product) - expected) % q).any()


@pytest.mark.parametrize(
    ("shape", "cause"),
    [
        (Shape(48, True, ((2, 3),)), "does not split into vectors"),
        (halving(16, 2), "too short"),
        (halving(N, 5, 2), "only the last pass"),
    ],
    ids=str,
)
def test_a_shape_that_does_not_suit_vectors_is_refused(shape, cause):
    with pytest.raises(BoundError, match=cause):
        VectorNtt(VectorBuilder("k", "", avx2.LANES_16), Transform(shape, 7681))
