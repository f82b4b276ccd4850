"""The Cortex-M4 kernels of ML-KEM and ML-DSA, at each boundary of the standards' formulas."""

import numpy as np
import pytest
from matrix import SAMPLED, scheme_of, targets

from anyring.backends import backends_of
from anyring.runners import library as libraries
from anyring.runners.build import Build
from anyring.runners.implementations import find
from anyring.schemes import SCHEMES

pytestmark = pytest.mark.verify("worst cases")
N, KEM_Q, DSA_Q = 256, 3329, 8380417


def pack(values, width):
    bits = np.asarray(values, np.int64)[:, None] >> np.arange(width) & 1
    return bytearray(np.packbits(bits.astype(np.uint8), bitorder="little"))


def unpack(data, width):
    bits = np.unpackbits(np.frombuffer(data, np.uint8), bitorder="little")[: N * width]
    return bits.reshape(N, width).astype(np.int64) @ (1 << np.arange(width))


def polynomials(values):
    """These values, in as many polynomials as they need."""
    values = np.ravel(values)
    return np.resize(values, (-(-len(values) // N), N))


@pytest.fixture
def scheme(target):
    return SCHEMES[scheme_of(target)]


@pytest.fixture
def call(load, target):
    return load(target).call


@targets("m4", only="ml-kem", quick=SAMPLED)
def test_every_coefficient_is_encoded_and_compressed(call, scheme):
    for poly in polynomials(range(-2 * KEM_Q, 2 * KEM_Q)):
        out = bytearray(384)
        call("encode", out, poly.astype("i2"))
        assert (unpack(out, 12) == poly % KEM_Q).all()
    for name, width in (("u", scheme.du), ("v", scheme.dv), ("message", 1)):
        for poly in polynomials(range(-KEM_Q // 2, KEM_Q // 2 + 1)):
            out = bytearray(32 * width)
            call(f"compress_{name}", out, poly.astype("i2"))
            assert (unpack(out, width) == ((poly << width) + 1664) // KEM_Q % 2**width).all()


@targets("m4", only="ml-kem", quick=SAMPLED)
def test_every_field_is_decompressed(call, scheme):
    kernels = (
        ("decompress_u", scheme.du, 0),
        ("subtract_from_v", scheme.dv, -1),
        ("add_message", 1, 1),
    )
    for name, width, sign in kernels:
        for fields in polynomials(np.repeat(range(1 << width), 3)):
            earlier = np.resize([1664, -1664, 0, 1, 7], N)
            poly = earlier.astype("i2")
            call(name, poly, pack(fields, width), offset=0)
            expected = (fields * KEM_Q + (1 << width - 1) >> width) + sign * earlier
            assert not ((poly - expected) % KEM_Q).any()


class Dsa:
    def __init__(self, call, target):
        self.call, self.scheme = call, SCHEMES[scheme_of(target)]
        options = backends_of(self.scheme)[find(target).name].options
        self.stored_bits = 24 if options.get("least_memory") else 32
        self.gamma2 = (DSA_Q - 1) // (2 * self.scheme.high_values)
        self.beta = self.scheme.tau * self.scheme.eta

    def decompose(self, r):
        """Algorithm 36."""
        r = r % DSA_Q
        low = (r + self.gamma2 - 1) % (2 * self.gamma2) - self.gamma2 + 1
        wraps = r - low == DSA_Q - 1
        return (r - low) // (2 * self.gamma2) * ~wraps, low - wraps

    def stored_low_parts(self, w):
        width = (self.scheme.high_values - 1).bit_length()
        high, low = bytearray(32 * width), bytearray(32 * self.stored_bits)
        centred = (w + DSA_Q // 2) % DSA_Q - DSA_Q // 2
        self.call("decompose_and_pack", high, low, centred.astype("i4"))
        assert (unpack(high, width) == self.decompose(w)[0]).all()
        return low

    def counted(self, kernel, *arguments):
        count = np.zeros(1, "i4")
        self.call(kernel, *arguments, count)
        return count[0]


@pytest.fixture
def dsa(call, target):
    return Dsa(call, target)


def product_of_pair(lane, values):
    """Beside the other lane at its extremes."""
    other = np.resize([-196, 196, 0], N)
    return (values + (other << 11) if lane == "first" else other + (values << 11)).astype("i4")


@targets("m4", only="ml-dsa", quick=SAMPLED)
def test_hints_at_every_boundary(dsa):
    """A hint says that the error changes the high part."""
    edges = np.arange(0, DSA_Q, dsa.gamma2)[:, None] + np.arange(-3, 4)
    for w in polynomials(edges):
        low = dsa.stored_low_parts(w)
        for error in (-2, -1, 0, 1, 2):
            hints = bytearray(32)
            assert dsa.counted("make_hints", hints, low, np.full(N, error, "i4")) == 0
            expected = dsa.decompose(w + error)[0] != dsa.decompose(w)[0]
            assert (np.unpackbits(np.frombuffer(hints, np.uint8)) == expected).all()


@pytest.mark.parametrize("lane", ["first", "second"])
@targets("m4", only="ml-dsa", quick=SAMPLED)
def test_each_rejection_rule_at_its_bound(dsa, lane):
    gamma1, width = 1 << dsa.scheme.gamma1_bits, dsa.scheme.gamma1_bits + 1
    product = np.resize([-dsa.beta, dsa.beta, 1, 0, -1], N)
    for sign, (excess, count) in ((s, e) for s in (1, -1) for e in ((-1, 0), (0, N))):
        for high in (0, 1):
            w0 = sign * (dsa.gamma2 - dsa.beta + excess) + product // 2
            low = dsa.stored_low_parts(2 * dsa.gamma2 * high + w0)
            pair = product_of_pair(lane, product // 2)
            assert dsa.counted(f"subtract_{lane}_from_low", low, pair) == count
        z = sign * (gamma1 - dsa.beta + excess)
        packed = pack(gamma1 - (z - product // 2), width)
        assert dsa.counted(f"add_{lane}_to_mask", packed, pair) == count
        assert (unpack(packed, width) == gamma1 - z).all()
        if dsa.scheme.tau << 12 >= dsa.gamma2:
            errors = np.full(N, sign * (dsa.gamma2 + excess), "i4")
            assert dsa.counted("make_hints", bytearray(32), low, errors) == count


@targets("m4", only="ml-dsa", quick=SAMPLED)
def test_power2round_at_its_boundaries(dsa):
    eta = dsa.scheme.eta
    edges = np.array([0, 4096, -4096, -4097, 8192, DSA_Q // 2, -(DSA_Q // 2)])[:, None]
    (t,) = polynomials(edges + np.arange(-9, 10))
    for s2 in (-eta, 0, eta):
        t1, t0 = bytearray(320), bytearray(416)
        packed = pack([eta - s2] * N, (2 * eta).bit_length())
        dsa.call("power2round", t1, t0, t.astype("i4"), packed)
        low = ((t + s2) % DSA_Q + 4095) % 8192 - 4095
        assert (unpack(t0, 13) == 4096 - low).all()
        assert (unpack(t1, 10) == ((t + s2) % DSA_Q - low) >> 13).all()


@pytest.mark.parametrize(
    ("entries", "kib"),
    [(["verify_ctx"], 11), (["mu_init_pk", "mu_update", "mu_final", "verify_mu"], 11.5)],
    ids=["whole", "in pieces"],
)
@pytest.mark.parametrize("name", ["ml-dsa-44", "ml-dsa-65", "ml-dsa-87"])
def test_a_boot_loader_links_about_11_kib(name, entries, kib):
    prefix = SCHEMES[name].symbol_prefix("m4stack")
    roots = [f"{prefix}crypto_sign_{entry}" for entry in entries]
    image = libraries.load(find(f"{name}/m4stack"), Build(opt="size"), roots=roots).image
    assert image.flash <= kib * 1024
    fast = libraries.load(find(f"{name}/m4stack"), Build(), roots=roots).image
    assert fast.flash <= 16 * 1024


@pytest.mark.parametrize(("name", "kib"), [("ml-kem-768", 14), ("ml-dsa-65", 17), ("saber", 16)])
def test_m4stack_is_small_in_flash(name, kib):
    scheme = SCHEMES[name]
    is_kem = scheme.primitive == "crypto_kem"
    entries = ("keypair", "enc", "dec") if is_kem else ("keypair", "signature_ctx", "verify_ctx")
    roots = [f"{scheme.symbol_prefix('m4stack')}{scheme.primitive}_{entry}" for entry in entries]
    build = Build(opt="size", flags=("-DANYRING_EXCLUSIVE_BUFFERS",))
    assert libraries.load(find(f"{name}/m4stack"), build, roots=roots).image.flash <= kib * 1024
