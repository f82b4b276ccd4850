"""ML-KEM and ML-DSA against independent implementations, and on malformed keys and signatures."""

import hashlib
import itertools
import random
from functools import cache

import numpy as np
import pytest
from checkers.secrets import flipped
from hypothesis import given, settings
from hypothesis import strategies as st
from matrix import SAMPLED, scheme_of, targets
from models import model_of

from anyring.generator.schemes.ml_common.ref import transform
from anyring.schemes import SCHEMES

N = 256


def family(prefix):
    return targets(quick=SAMPLED, only=f"^{prefix}")


def portable_steps(prefix):
    """The back ends whose inner functions are C. test_fips_m4.py has the others' kernels."""
    return targets("ref", "avx2", "neon", quick=SAMPLED, only=f"^{prefix}")


def vector_steps(prefix):
    return targets("avx2", "neon", quick=SAMPLED, only=f"^{prefix}")


def coins(seed):
    return random.Random(seed).randbytes


@portable_steps("ml-")
@pytest.mark.verify("worst cases")
def test_the_transforms_on_extreme_operands(load, target):
    scheme, library, source = SCHEMES[scheme_of(target)], load(target), np.random.default_rng(1)
    plan, q, kind = transform(scheme), scheme.q, f"i{scheme.coefficient_bits // 8}"
    leaves, radix = plan.shape.leaves, 1 << scheme.coefficient_bits
    powers = np.array([[plan.power(e * k) for k in range(leaves)] for e in plan.exponents[-1]])
    product_limit = q if scheme.family == "ml-dsa" else 2 * q
    for signs in [np.ones(N, int), -np.ones(N, int), *source.choice([-1, 1], (4, N))]:
        a = (signs * (q - 1)).astype(kind)
        library.call("ntt_forward", a)
        expected = powers @ (signs * (q - 1)).reshape(leaves, -1)
        assert not ((a - expected.ravel()) % q).any() and abs(a).max() <= 7 * q

        a = (signs * (product_limit - 1)).astype(kind)
        library.call("ntt_inverse", a)
        again = (powers @ a.astype(int).reshape(leaves, -1)).ravel()
        assert not ((again + signs * radix) % q).any() and abs(a).max() <= 3 * q // 4


ELEMENTWISE = """
#include "elementwise.h"
#define ALL(name, step) void name(poly *a) { for (int i = 0; i < 256; i++) { step; a++; } }
ALL(reduce_all, reduce_each(a))
ALL(scale_all, multiply_each_by_radix(a))
#define WIDTH(d) ALL(compress_##d, compress_each(a, d)) ALL(decompress_##d, decompress_each(a, d))
WIDTH(1) WIDTH(4) WIDTH(5) WIDTH(10) WIDTH(11)
"""


@portable_steps("ml-kem-512")
@pytest.mark.verify("worst cases")
def test_ml_kems_reductions_on_every_coefficient(load, target):
    library, q = load(target, sources={"all.c": ELEMENTWISE}, checked=False), 3329
    everything = np.arange(-(1 << 15), 1 << 15)

    def run(name, values):
        array = values.astype(np.int16)
        library.call(name, array)
        return array.astype(int)

    assert (run("reduce_all", everything) == everything % q).all()
    scaled = run("scale_all", everything)
    assert abs(scaled).max() < q and not ((scaled - (everything << 16)) % q).any()
    for bits in (1, 4, 5, 10, 11):
        compressed = ((everything % q << bits) + q // 2) // q % (1 << bits)
        assert (run(f"compress_{bits}", everything) == compressed).all()
        assert (
            run(f"decompress_{bits}", compressed) == compressed * q + (1 << bits - 1) >> bits
        ).all()


@family("ml-kem")
@pytest.mark.verify("known answers")
def test_each_side_decapsulates_what_the_other_sends(load_kem, target):
    """So many keys include matrix entries that need a fourth block of SHAKE128."""
    ours, theirs = load_kem(target, checked=False), model_of(scheme_of(target))
    for seed in range(20):
        for receiver, sender in ((ours, theirs), (theirs, ours)):
            pk, sk = receiver.keypair(coins(seed))
            ct, ss = sender.enc(pk, coins(-seed))
            assert receiver.dec(ct, sk) == ss


@family("ml-kem")
@pytest.mark.verify("hostile input")
def test_ml_kems_key_checks(load, target):
    scheme, library = SCHEMES[scheme_of(target)], load(target, checked=False)
    pk, sk = model_of(scheme.name).keypair(coins(1))
    ct, ss = bytearray(scheme.ciphertext_bytes), bytearray(32)
    for index in (0, 1, 255, scheme.k * N - 1):
        for value, status in ((3328, 0), (3329, -1), (4095, -1)):
            fields = int.from_bytes(pk, "little") & ~(0xFFF << 12 * index) | value << 12 * index
            assert (
                library.call("crypto_kem_enc", ct, ss, fields.to_bytes(len(pk), "little")).value
                == status
            )
            assert any(ct) == any(ss) == (status == 0)
    for index in (384 * scheme.k, len(sk) - 65, len(sk) - 64, len(sk) - 33):
        ss[:] = b"\xff" * 32
        assert library.call("crypto_kem_dec", ss, bytes(ct), flipped(sk, index)).value == -1
        assert not any(ss)


@family("ml-kem")
@pytest.mark.verify("hostile input")
def test_a_stored_coefficient_of_q_or_more_is_taken_modulo_q(load_kem, target):
    scheme = SCHEMES[scheme_of(target)]
    pk = b"\xff" * scheme.public_key_bytes
    sk = b"\xff" * (384 * scheme.k) + pk + hashlib.sha3_256(pk).digest() + bytes(32)
    ct = coins(2)(scheme.ciphertext_bytes)
    assert load_kem(target).dec(ct, sk) == hashlib.shake_256(bytes(32) + ct).digest(32)


class Dsa:
    def __init__(self, library, name):
        self.library, self.scheme, self.model = library, SCHEMES[name], model_of(name)
        self.pk, self.sk = self.model.keypair(coins(1))

    def sign(self, sk, message, context, randombytes):
        """None if it refuses, and then it has cleared its outputs."""
        signature, length = bytearray(b"\xff" * self.scheme.signature_bytes), np.ones(1, "u8")
        self.library.randombytes = randombytes
        texts = message, len(message), context, len(context)
        if self.library.call(
            "crypto_sign_signature_ctx", signature, length, *texts, sk, offset=1
        ).value:
            assert not any(signature) and length[0] == 0
            return None
        return bytes(signature[: length[0]])

    def verify(self, pk, message, signature, context):
        texts = signature, len(signature), message, len(message), context, len(context)
        return self.library.call("crypto_sign_verify_ctx", *texts, pk, offset=1).value == 0


@pytest.fixture
def dsa(load, target):
    return Dsa(load(target, checked=False), scheme_of(target))


@family("ml-dsa")
@pytest.mark.verify("known answers")
def test_signatures_are_the_other_sides_and_each_verifies_them(dsa):
    @settings(max_examples=4)
    @given(st.binary(max_size=300), st.binary(max_size=255), st.integers(0, 99))
    def agree(message, context, seed):
        signature = dsa.sign(dsa.sk, message, context, coins(seed))
        assert signature == dsa.model.sign(dsa.sk, message, context, coins(seed))
        assert signature != dsa.sign(dsa.sk, message, context, coins(seed + 1))
        for side in (dsa, dsa.model):
            assert side.verify(dsa.pk, message, signature, context)
            assert not side.verify(dsa.pk, message + context[:1], signature, context[1:] + b"x")

    agree()


@family("ml-dsa")
@pytest.mark.verify("hostile input")
def test_a_context_has_at_most_255_bytes(dsa):
    assert dsa.verify(dsa.pk, b"", dsa.sign(dsa.sk, b"", bytes(255), coins(1)), bytes(255))
    assert dsa.sign(dsa.sk, b"", bytes(256), coins(1)) is None
    assert not dsa.verify(dsa.pk, b"", dsa.sign(dsa.sk, bytes(256), b"", coins(1)), bytes(256))


@family("ml-dsa")
@pytest.mark.verify("hostile input")
def test_malformed_signatures_and_keys(dsa):
    scheme, signature = dsa.scheme, dsa.model.sign(dsa.sk, b"text", b"", coins(1))
    head, hints = signature[: -scheme.omega - scheme.k], signature[-scheme.omega - scheme.k :]
    ends = hints[scheme.omega :]
    assert ends[0] >= 2 and ends[-1] < scheme.omega
    repeated = hints[:1] + hints[: scheme.omega - 1] + bytes(end + 1 for end in ends)
    forgeries = [
        signature[:-1],
        signature + b"\0",
        head + hints[1::-1] + hints[2:],  # the same hints, out of order
        head + repeated,
        head + flipped(hints, scheme.omega - 1),  # padding that is not zero
        head + hints[:-1] + bytes([scheme.omega + 1]),
        head + hints[:-1] + b"\0",
        bytes(len(signature)),
        b"\xff" * len(signature),
        *(flipped(signature, index, index % 8) for index in range(0, len(signature), 293)),
    ]
    assert dsa.verify(dsa.pk, b"text", signature, b"")
    assert not any(dsa.verify(dsa.pk, b"text", forgery, b"") for forgery in forgeries)
    for pk in (flipped(dsa.pk, 0), flipped(dsa.pk, 40), b"\xff" * len(dsa.pk)):
        assert not dsa.verify(pk, b"text", signature, b"")
    assert dsa.sign(dsa.sk[:128] + b"\xff" + dsa.sk[129:], b"text", b"", coins(1)) is None


# Verification with a recovery that always gives zeros. No real forgery gets this far.
ZERO_CHALLENGE = """
#include <string.h>
#include "api.h"
#include "internal.h"
#undef recover_challenge
#undef sign_verify
#undef sign_open
#undef verify_expanded
#define recover_challenge(out, ...) (memset(out, 0, ML_CHALLENGE_BYTES) == pk && kept)
#include "verifying.c"
int verdict_on(const uint8_t *signature) {
    const sign_message message = {signature, DIGEST_BYTES, NULL, 0, GIVEN_MU};
    return sign_verify(signature, &message, NULL);
}
"""


@targets("ref", only="ml-dsa")
@pytest.mark.verify("hostile input")
def test_the_whole_challenge_is_compared_and_the_hints_are_counted(load, target):
    scheme, library = SCHEMES[scheme_of(target)], load(target, sources={"z.c": ZERO_CHALLENGE})
    zeros, omega, k = bytes(scheme.signature_bytes), scheme.omega, scheme.k
    for index in (0, {4: 31, 6: 47, 8: 63}[k]):
        assert library.call("verdict_on", flipped(zeros, index)).value == -1
    for counts, status in (([omega] * k, 0), (range(omega, omega + k), -1)):
        signature = zeros[: -omega - k] + bytes([*range(omega), *counts])
        assert library.call("verdict_on", signature).value == status


@family("ml-dsa-44")
@pytest.mark.verify("hostile input")
def test_a_failure_clears_an_attached_signature_and_one_over_its_key(dsa):
    size, length = dsa.scheme.signature_bytes, np.ones(1, "u8")
    sk = dsa.sk[:128] + b"\xff" + dsa.sk[129:]
    signed, shared = bytearray(b"\xff" * (size + 4)), bytearray(sk.ljust(size))
    assert dsa.library.call("crypto_sign", signed, length, b"text", 4, sk).value == -1
    assert dsa.library.call("crypto_sign_signature", shared, length, b"", 0, shared).value == -1
    assert not any(signed[:size] + shared[:size])


@cache
def seed_with_candidate(value):
    """Of an ML-DSA-44 key whose matrix is offered this value: about one key in 2,000."""
    for number in itertools.count():
        seed = number.to_bytes(32, "little")
        rho = hashlib.shake_256(seed + b"\4\4").digest(32)
        entries = (rho + bytes(index) for index in itertools.product(range(4), repeat=2))
        stream = b"".join(hashlib.shake_128(entry).digest(3 * N) for entry in entries)
        words = np.ndarray(len(stream) // 3, "<u4", stream + b"\0", strides=(3,))
        if (words & 0x7FFFFF == value).any():
            break
    return seed


@pytest.mark.parametrize("excess", [-1, 0])
@family("ml-dsa-44")
@pytest.mark.verify("known answers")
def test_a_matrix_candidate_at_the_modulus(load_kem, target, excess):
    seed = seed_with_candidate(SCHEMES["ml-dsa-44"].q + excess)
    ours, theirs = load_kem(target, checked=False), model_of("ml-dsa-44")
    assert ours.keypair(lambda _: seed) == theirs.keypair(lambda _: seed)


@vector_steps("ml-dsa")
@pytest.mark.verify("worst cases")
def test_hints_at_the_ends_of_the_low_part(load, target):
    """At -gamma2 the high part falls, unless it is zero: that one wraps round to itself."""
    scheme, library = SCHEMES[scheme_of(target)], load(target)
    gamma2 = (scheme.q - 1) // (2 * scheme.high_values)
    for high_byte in (0x00, 0x55):
        low = np.resize([-gamma2 - 1, -gamma2, 1 - gamma2, gamma2, gamma2 + 1], scheme.k * N)
        hints = low.astype("i4")
        library.call("too_many_hints", hints, bytes([high_byte]) * 2048)
        assert (hints == (abs(low) > gamma2) | (low == -gamma2) & bool(high_byte)).all()


@portable_steps("ml-dsa")
@pytest.mark.verify("hostile input")
def test_a_response_out_of_range_is_refused(dsa):
    bound = (1 << dsa.scheme.gamma1_bits) - dsa.scheme.tau * dsa.scheme.eta
    for value, verdict in ((bound - 1, 0), (1 - bound, 0), (bound, 1), (-bound, 1)):
        poly = np.zeros(N, np.int32)
        poly[value % N] = value
        assert dsa.library.call("exceeds", poly, bound).value == verdict


DECOMPOSE = """
#include "coefficients.h"
void decompose(poly *high, poly *a) {
    for (int i = 0; i < ML_N; i++) high->at[i] = high_and_low(a->at[i], &a->at[i]);
}
"""


@portable_steps("ml-dsa")
@pytest.mark.verify("worst cases")
def test_decompose_at_every_boundary(load, target):
    """Vector code has a function of its own."""
    sources = {"decompose.c": DECOMPOSE} if target.endswith("ref") else None
    dsa = Dsa(load(target, sources=sources, checked=False), scheme_of(target))
    q, step = dsa.scheme.q, (dsa.scheme.q - 1) // dsa.scheme.high_values
    edges = np.arange(0, q, step // 2)[:, None] + np.arange(-2, 3)
    values = np.resize(np.concatenate([edges.ravel() % q, edges.ravel() % q - q + 1]), (4, N))
    for poly in values:
        high, low = np.zeros(N, np.int32), poly.astype(np.int32)
        dsa.library.call("decompose", high, low)
        rest = (poly % q + step // 2 - 1) % step - step // 2 + 1
        wraps = poly % q - rest == q - 1
        assert (high == (poly % q - rest) // step * ~wraps).all() and (low == rest - wraps).all()


@family("ml-dsa")
@pytest.mark.verify("known answers")
def test_signing_and_opening_in_place(dsa):
    size, message = dsa.scheme.signature_bytes, coins(3)(5000)
    buffer, length = bytearray(message + bytes(size)), np.zeros(1, "u8")
    assert dsa.library.call("crypto_sign", buffer, length, buffer, len(message), dsa.sk).value == 0
    assert dsa.model.verify(dsa.pk, bytes(buffer[size:]), bytes(buffer[:size]), b"")
    for count in (0, size - 1, size):
        assert (
            dsa.library.call("crypto_sign_open", buffer, length, buffer, count, dsa.pk).value == -1
        )
    assert (
        dsa.library.call("crypto_sign_open", buffer, length, buffer, len(buffer), dsa.pk).value == 0
    )
    assert buffer[: length[0]] == message


@pytest.mark.verify("known answers")
@targets("m4", "avx2", "neon", only="^ml-", quick=SAMPLED)
def test_many_keys_are_those_of_ref(load_kem, target, pytestconfig):
    """They include rare seams of the samplers, and coefficients that are multiples of q."""
    count = 1000 if pytestconfig.option.full and target.startswith("ml-kem") else 60
    ours, portable = load_kem(target, checked=False), load_kem(f"{scheme_of(target)}/ref")
    for seed in range(count):
        assert ours.keypair(coins(seed)) == portable.keypair(coins(seed)), seed
