"""What ML-KEM and ML-DSA offer besides the NIST API, against independent implementations."""

import hashlib
import random
import subprocess

import numpy as np
import pytest
from checkers.secrets import flipped
from matrix import SAMPLED, scheme_of, targets
from models import model_of

from anyring import workspace
from anyring.runners import library as libraries
from anyring.runners.build import Build
from anyring.runners.implementations import find
from anyring.schemes import SCHEMES

ZEROS, STATE_BYTES = bytes(32), 216
# By the last byte of the OID, from NIST's register of objects.
HASHES = {
    1: ("SHA2-256", 32), 2: ("SHA2-384", 48), 3: ("SHA2-512", 64), 4: ("SHA2-224", 28),
    5: ("SHA2-512/224", 28), 6: ("SHA2-512/256", 32), 7: ("SHA3-224", 28), 8: ("SHA3-256", 32),
    9: ("SHA3-384", 48), 10: ("SHA3-512", 64), 11: ("SHAKE-128", 32), 12: ("SHAKE-256", 64),
}  # fmt: skip


def noise(length, seed=0):
    return random.Random(seed).randbytes(length)


def no_randomness(length):
    raise AssertionError("it asked for random bytes")


class Api:
    """Calls `crypto_kem_…` or `crypto_sign_…` at odd addresses, with a key pair from the model."""

    def __init__(self, library, name, seed=0):
        self.library, self.scheme, self.model = library, SCHEMES[name], model_of(name)
        self.seed = noise(64 if name.startswith("ml-kem") else 32, seed)
        self.pk, self.sk = self.model.keypair(lambda length: self.seed)

    def __call__(self, name, *arguments, offset=1):
        self.library.randombytes = no_randomness
        self.last = self.library.call(f"{self.scheme.primitive}_{name}", *arguments, offset=offset)
        return self.last.value

    def sign(self, name, *arguments):
        signature, length = bytearray(b"\xff" * self.scheme.signature_bytes), np.ones(1, "u8")
        if self(name, signature, length, *arguments, offset=0):
            assert not any(signature) and length[0] == 0
            return None
        return bytes(signature[: length[0]])

    def mu(self, framed):
        return hashlib.shake_256(hashlib.shake_256(self.pk).digest(64) + framed).digest(64)


@pytest.fixture
def api(load, target):
    return Api(load(target, checked=False), scheme_of(target))


@pytest.mark.verify("known answers")
@targets(only="^ml-", quick=SAMPLED)
def test_keys_from_a_seed(api):
    pk, sk = bytearray(len(api.pk)), bytearray(len(api.sk))
    assert api("keypair_derand", pk, sk, api.seed) == 0
    assert (pk, sk) == (api.pk, api.sk)


@pytest.mark.verify("hostile input")
@targets(only="ml-kem", quick=SAMPLED)
def test_ml_kems_checks_on_their_own(api):
    assert api("check_pk", api.pk) == api("check_sk", api.sk) == 0
    coefficients = 256 * api.scheme.k
    for index in (0, 1, 2, 3, 4, 5, 6, 7, 255, 256, coefficients - 2, coefficients - 1):
        for value, status in ((3328, 0), (3329, -1), (4095, -1)):
            fields = int.from_bytes(api.pk, "little") & ~(0xFFF << 12 * index) | value << 12 * index
            pk = fields.to_bytes(len(api.pk), "little")
            ct, ss = bytearray(b"\xff" * api.scheme.ciphertext_bytes), bytearray(b"\xff" * 32)
            assert api("check_pk", pk) == api("enc_derand", ct, ss, pk, ZEROS) == status
            assert any(ct) == any(ss) == (status == 0)
    assert api("check_pk", api.pk[:-32] + b"\xff" * 32) == 0
    ct, ss = api.model.enc(api.pk, noise)
    for index in (384 * api.scheme.k, len(api.sk) - 65, len(api.sk) - 64, len(api.sk) - 33):
        out, damaged = bytearray(32), flipped(api.sk, index)
        assert api("check_sk", damaged) == -1
        assert api("dec_unchecked", out, ct, damaged) == 0 and any(out) and out != ss


@pytest.mark.verify("hostile input")
@targets(only="ml-dsa", quick=SAMPLED)
def test_a_secret_key_whose_parts_disagree_is_found(api):
    assert api("check_sk", api.sk) == 0
    t0 = len(api.sk) - 416 * api.scheme.k
    for index in (0, 31, 64, 127, 128, t0 - 1, t0, t0 + 415, t0 + 416, len(api.sk) - 1):
        assert api("check_sk", flipped(api.sk, index)) == -1, index


@pytest.mark.verify("hostile input")
@targets(only="ml-dsa", quick=SAMPLED)
def test_every_secret_field_out_of_range_is_refused(api):
    scheme, width = api.scheme, (2 * api.scheme.eta).bit_length()
    for index in (*range(9), 256 * (scheme.k + scheme.columns) - 1):
        start = 8 * 128 + width * index
        for value in range(2 * scheme.eta + 1, 1 << width):
            fields = int.from_bytes(api.sk, "little") & ~((1 << width) - 1 << start)
            sk = (fields | value << start).to_bytes(len(api.sk), "little")
            assert api.sign("signature_mu", bytes(64), ZEROS, sk) is None
    assert api("check_sk", sk) == -1


@pytest.mark.verify("hostile input")
@targets(only="ml-dsa-44")
def test_secrets_out_of_range_fail_the_check_even_if_t_agrees(api):
    """The model is made to sample a coefficient of -3, which packs as 5."""
    theirs = api.model._scheme
    expand = theirs._expand_vector_from_seed

    def too_large(seed):
        s1, s2 = expand(seed)
        s2[0, 0].coeffs[0] = -3
        return s1, s2

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(theirs, "_expand_vector_from_seed", too_large)
        _, sk = api.model.keypair(noise)
    assert api("check_sk", sk) == -1


@pytest.mark.verify("known answers")
@targets(only="ml-dsa", quick=SAMPLED)
def test_given_coins_and_mu(api):
    message, context = noise(300), b"context"
    mu = api.mu(bytes([0, len(context)]) + context + message)
    for coins in (ZEROS, noise(32, 1)):
        expected = api.model.sign(api.sk, message, context, lambda _, coins=coins: coins)
        texts = message, len(message), context, len(context)
        assert api.sign("signature_derand", *texts, coins, api.sk) == expected
        assert api.sign("signature_mu", mu, coins, api.sk) == expected
    assert api("verify_mu", expected, len(expected), mu, api.pk) == 0
    assert api("verify_mu", expected, len(expected) - 1, mu, api.pk) == -1
    assert api("verify_mu", expected, len(expected), flipped(mu, 63), api.pk) == -1


@pytest.mark.verify("known answers")
@targets(only="ml-dsa", quick=SAMPLED)
def test_mu_from_pieces(api):
    state, mu, message = np.zeros(STATE_BYTES // 8, "u8"), bytearray(64), noise(700)
    for key, context, cuts in (("pk", b"", (0, 700)), ("sk", noise(255), (0, 0, 1, 136, 411, 700))):
        assert api(f"mu_init_{key}", state, context, len(context), getattr(api, key), offset=0) == 0
        for start, end in zip(cuts, cuts[1:], strict=False):
            assert api("mu_update", state, message[start:end], end - start, offset=0) == 0
        assert api("mu_final", mu, state, offset=0) == 0
        assert mu == api.mu(bytes([0, len(context)]) + context + message)
        assert not state.any()

    def is_refused():
        mu[:] = b"\xff" * 64
        updated = api("mu_update", state, message, 1, offset=0)
        return updated == api("mu_final", mu, state, offset=0) == -1 and not any(mu)

    assert is_refused()
    assert api("mu_init_pk", state, b"", 0, api.pk, offset=0) == 0
    assert api("mu_init_pk", state, bytes(256), 256, api.pk, offset=0) == -1
    assert is_refused()


@pytest.mark.verify("known answers")
@targets("ref", only="ml-dsa-44")
def test_each_hash_of_hashml_dsa(api):
    """The function is the same for every back end."""

    def arguments(name, length, context=b"c"):
        return noise(length), length, name.encode() + b"\0", context, len(context)

    for oid_end, (name, length) in HASHES.items():
        oid = bytes.fromhex("06096086480165030402") + bytes([oid_end])
        expected = api.sign("signature_mu", api.mu(b"\1\1c" + oid + noise(length)), ZEROS, api.sk)
        assert api.sign("signature_prehash", *arguments(name, length), ZEROS, api.sk) == expected
        for spelling in (name, name.lower().replace("-", "_"), name.replace("SHA2-", "SHA")):
            given = arguments(spelling, length)
            assert api("verify_prehash", expected, len(expected), *given, api.pk) == 0
    refused = [("SHAKE-256", 63), ("SHAKE-2560", 64), ("SHAKE-25", 64), ("", 64), ("MD5", 16)]
    for given in (*(arguments(*each) for each in refused), arguments(name, length, bytes(256))):
        assert api.sign("signature_prehash", *given, ZEROS, api.sk) is None
        assert api("verify_prehash", expected, len(expected), *given, api.pk) == -1
    assert api.sign("signature_prehash", noise(64), 64, 0, b"", 0, ZEROS, api.sk) is None


def leftovers(api):
    """What each function leaves on the stack, for a key and a message of this Api's own."""
    pk, sk, secret = bytearray(len(api.pk)), bytearray(len(api.sk)), api.seed[:32]
    calls = {"keypair_derand": (pk, sk, api.seed)}
    if api.scheme.family == "ml-kem":
        ct, ss = bytearray(api.scheme.ciphertext_bytes), bytearray(32)
        calls |= {"enc_derand": (ct, ss, pk, secret), "dec_unchecked": (ss, ct, sk)}
    else:
        signature, size = bytearray(api.scheme.signature_bytes), api.scheme.signature_bytes
        state, mu, length = np.zeros(STATE_BYTES // 8, "u8"), bytearray(64), np.zeros(1, "u8")
        shared = bytearray(api.sk + bytes(size))  # signing over the key takes a copy
        assert api("mu_init_sk", state, b"", 0, api.sk, offset=0) == 0
        calls |= {
            "check_sk": (sk,),
            "mu_update": (state, secret * 5, 160),
            "mu_final": (mu, state),
            "signature_mu": (signature, length, mu, secret, sk),
            "verify_mu": (signature, size, mu, pk),
            "verify": (signature, size, secret * 5, 160, pk),
            "signature_derand": (shared, length, secret, 32, b"", 0, secret, shared),
        }
    for name, arguments in calls.items():
        assert api(name, *arguments, offset=0) == 0, name
        yield name, api.last.leftover


@pytest.mark.verify("stack")
@targets("ref", "m4", "neon", only="^ml-", quick=SAMPLED)
def test_every_function_wipes_its_stack(load, target):
    library = load(target, platform="sim" if target.endswith("ref") else None, checked=False)
    one, other = (leftovers(Api(library, scheme_of(target), seed)) for seed in (1, 2))
    assert [name for (name, a), (_, b) in zip(one, other, strict=True) if a != b] == []


VERIFIER = """
#include "api.h"
int main(int count, char **words) {
    const uint8_t *bytes = (const uint8_t *)*words;
    anyring_mu_state state;
    uint8_t mu[64];
    size_t length;
    return crypto_sign_verify(bytes, count, bytes, 1, bytes) |
           crypto_sign_open(mu, &length, bytes, count, bytes) |
           crypto_sign_mu_init_pk(&state, bytes, 1, bytes) | crypto_sign_mu_final(mu, &state) |
           crypto_sign_verify_mu(bytes, count, mu, bytes) |
           crypto_sign_verify_prehash(bytes, count, mu, 32, *words, bytes, 1, bytes);
}
"""


@targets(only="ml-dsa-44")
def test_a_program_that_only_verifies_links_no_signing_code(target, tmp_path):
    """With no --gc-sections, and with no randombytes."""
    each = find(target)
    build = Build(libraries.home_platform(each.name))
    archives = [build.archive(each), build.symmetric_archive]
    build.make(archives, each)
    (tmp_path / "main.c").write_text(VERIFIER)
    command = [build.compiler_name, f"-I{each.directory}", tmp_path / "main.c", *archives]
    if build.is_cortex_m4:
        command += ["-mcpu=cortex-m4", "-mfloat-abi=hard", "--specs=nosys.specs"]
    subprocess.run([*command, "-o", tmp_path / "main"], check=True, cwd=workspace.root())
    symbols = subprocess.check_output(["nm", tmp_path / "main"], text=True)
    assert "recover_challenge" in symbols
    for name in ("randombytes", "sign_attempts", "sample_secrets", "derive_t", "pack_hints"):
        assert name not in symbols
