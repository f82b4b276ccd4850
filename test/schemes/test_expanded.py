"""Expanded keys give the plain functions' answers, and are refused when they are not sound."""

import random
from dataclasses import replace

import numpy as np
import pytest
from checkers.secrets import flipped
from matrix import EXPANDING, KEM, SAMPLED, SIGNATURE, scheme_of, targets
from models import model_of

from anyring.backends import backends_of
from anyring.runners.implementations import find
from anyring.runners.platforms import Target
from anyring.runners.vectors import kat, standards
from anyring.schemes import SCHEMES


def coins(seed):
    return random.Random(seed).randbytes


class Keys:
    """One key pair of an implementation, in both forms."""

    def __init__(self, load, target):
        self.library, self.scheme = load(target, checked=False), SCHEMES[scheme_of(target)]
        self.sizes = find(target).expanded_bytes
        self.pk, self.sk = model_of(self.scheme.name).keypair(coins(1))
        self.epk, self.esk = self.expand("pk", self.pk), self.expand("sk", self.sk)

    def __call__(self, name, *arguments):
        self.library.randombytes = coins(2)
        self.last = self.library.call(f"{self.scheme.primitive}_{name}", *arguments)
        return self.last.value

    def expand(self, kind, key, status=0):
        expanded = bytearray(b"\xee" * self.sizes[kind])
        assert self(f"expand_{kind}", expanded, key) == status
        assert any(expanded) == (status == 0)
        return bytes(expanded)

    def enc(self, name, *key):
        ct, ss = bytearray(b"\xee" * self.scheme.ciphertext_bytes), bytearray(b"\xee" * 32)
        return self(name, ct, ss, *key), bytes(ct), bytes(ss)

    def dec(self, name, ct, key):
        ss = bytearray(b"\xee" * 32)
        return self(name, ss, ct, key), bytes(ss)

    def sign(self, name, *arguments):
        signature, length = bytearray(b"\xee" * self.scheme.signature_bytes), np.ones(1, "u8")
        return self(name, signature, length, *arguments), bytes(signature), length[0]


@pytest.fixture
def keys(load, target):
    return Keys(load, target)


@pytest.mark.verify("expanded keys")
@targets(quick=SAMPLED, kind=KEM, only=EXPANDING)
def test_an_exchange_is_that_of_the_plain_functions(keys):
    sent = keys.enc("enc", keys.pk)
    assert keys.enc("enc_expanded", keys.epk) == sent and sent[0] == 0
    for ct in (sent[1], flipped(sent[1], 0), flipped(sent[1], -1, 7), coins(3)(len(sent[1]))):
        assert keys.dec("dec_expanded", ct, keys.esk) == keys.dec("dec", ct, keys.sk)
    assert keys.dec("dec_expanded", sent[1], keys.esk) == (0, sent[2])


@pytest.mark.verify("expanded keys")
@targets(quick=SAMPLED, kind=KEM, only=EXPANDING)
def test_a_kem_refuses_a_key_of_another_kind_or_maker(keys):
    ct = keys.enc("enc", keys.pk)[1]
    for key in (keys.esk, flipped(keys.epk, 0, 1), flipped(keys.epk, 7), bytes(len(keys.epk))):
        assert keys.enc("enc_expanded", key) == (-1, bytes(len(ct)), bytes(32))
    for key in (keys.epk, flipped(keys.esk, 3), b"\xff" * len(keys.esk)):
        assert keys.dec("dec_expanded", ct, key) == (-1, bytes(32))


@pytest.mark.parametrize("scheme", ["saber", "ml-kem-512", "ml-dsa-44"])
def test_each_implementation_has_a_tag_of_its_own(load, scheme):
    names = [f"{scheme}/{name}" for name in backends_of(SCHEMES[scheme])]
    made = [Keys(load, name) for name in names if not find(name).obstacle]
    assert len({key[:8] for each in made for key in (each.epk, each.esk)}) == 2 * len(made)


@pytest.mark.verify("expanded keys")
@targets(quick=SAMPLED, only="ml-kem")
def test_ml_kem_checks_keys_as_it_expands_and_can_make_them_expanded(keys):
    keys.expand("pk", b"\x01\x0d" + keys.pk[2:], status=-1)
    keys.expand("sk", flipped(keys.sk, len(keys.sk) - 33), status=-1)
    seed = coins(1)(64)
    assert keys.enc("enc_expanded_derand", keys.epk, seed) == keys.enc("enc_derand", keys.pk, seed)
    for given in (seed, 0):
        pk, sk, again = (bytearray(len(key)) for key in (keys.pk, keys.sk, keys.pk))
        esk = bytearray(b"\xee" * len(keys.esk))
        assert keys("keypair_derand", pk, sk, given or coins(2)(64)) == 0
        assert keys("keypair_expanded", again, esk, given) == 0
        assert (again, esk) == (pk, keys.expand("sk", bytes(sk)))
    keys.library.randombytes = lambda _: None
    assert keys.library.call("crypto_kem_keypair_expanded", pk, esk, 0).value == -1
    assert not any(pk + esk)


@pytest.mark.verify("expanded keys")
@targets(quick=SAMPLED, kind=SIGNATURE)
def test_signatures_are_those_of_the_plain_functions(keys):
    rnd, digest = coins(4)(32), coins(5)(32)
    forms = {
        ("_derand", "_ctx", ""): (b"text", 4, b"context", 7),
        ("_mu", "_mu", "_mu"): (coins(6)(64),),
        ("_prehash", "_prehash", "_prehash"): (digest, 32, b"SHA2-256\0", b"", 0),
    }
    for (plain, verifying, form), message in forms.items():
        expected = keys.sign(f"signature{plain}", *message, rnd, keys.sk)
        assert keys.sign(f"signature{form}_expanded", *message, rnd, keys.esk) == expected
        for signature in (expected[1], flipped(expected[1], 0), flipped(expected[1], 99)):
            given, status = (signature, len(signature), *message), -(signature != expected[1])
            assert keys(f"verify{verifying}", *given, keys.pk) == status
            assert keys(f"verify{form}_expanded", *given, keys.epk) == status
        assert keys(f"verify{form}_expanded", expected[1], len(signature), *message, keys.esk) == -1
        refusal = (-1, bytes(len(signature)), 0)
        assert keys.sign(f"signature{form}_expanded", *message, rnd, keys.epk) == refusal
    drawn = keys.sign("signature_expanded", b"text", 4, 0, 0, 0, keys.esk)
    assert drawn == keys.sign("signature", b"text", 4, keys.sk)


@pytest.mark.verify("expanded keys")
@targets(quick=SAMPLED, kind=SIGNATURE)
def test_mu_starts_from_any_form_of_key(keys):
    def mu(form, key):
        state, out = bytearray(216), bytearray(64)
        keys(f"mu_init_{form}", state, b"context", 7, key)
        keys("mu_update", state, b"text", 4)
        return keys("mu_final", out, state), bytes(out)

    assert mu("expanded_pk", keys.epk) == mu("expanded_sk", keys.esk) == mu("pk", keys.pk)
    assert mu("expanded_pk", keys.esk) == mu("expanded_sk", keys.epk) == (-1, bytes(64))


@pytest.mark.verify("expanded keys")
@targets(quick=SAMPLED, kind=SIGNATURE)
def test_a_blank_or_damaged_key_is_not_expanded(keys):
    size = len(keys.pk)
    half = size // 2
    for blank in (bytes(size), b"\xff" * size, keys.pk[:32] + bytes(size - 32)):
        assert keys("check_pk", blank) == -1
        keys.expand("pk", blank, status=-1)
    assert keys("check_pk", bytes(half) + b"\xff" * half) == -1
    assert keys("check_pk", keys.pk) == keys("check_pk", bytes(size - 1) + b"\x01") == 0
    for index in (0, 64, 130, len(keys.sk) - 1):
        keys.expand("sk", flipped(keys.sk, index), status=-1)


@pytest.mark.verify("expanded keys")
@targets("m4", quick=SAMPLED, only=EXPANDING)
def test_an_expanded_key_takes_no_more_stack(keys):
    if keys.scheme.primitive == KEM:
        ct = keys.enc("enc", keys.pk)[1]
        pairs = [
            (keys.enc, ("enc", keys.pk), ("enc_expanded", keys.epk)),
            (keys.dec, ("dec", ct, keys.sk), ("dec_expanded", ct, keys.esk)),
        ]
    else:
        text = b"", 0, b"", 0
        signature = keys.sign("signature_ctx", *text, keys.sk)[1]
        given = signature, len(signature), *text
        pairs = [
            (
                keys.sign,
                ("signature_ctx", *text, keys.sk),
                ("signature_expanded", *text, 0, keys.esk),
            ),
            (keys, ("verify_ctx", *given, keys.pk), ("verify_expanded", *given, keys.epk)),
        ]
    for call, *forms in pairs:
        plain, expanded = ((call(*form), keys.last.stack)[1] for form in forms)
        assert expanded <= plain, forms[0][0]


@targets("m4", only="ml-dsa-87/m4$|ml-kem-512/m4stack")
def test_the_cases_of_test_vectors_reach_the_expanded_functions(target):
    """They are optional steps, which would pass if the program did not know them."""
    scheme = SCHEMES[scheme_of(target)]
    case, (pk, sk) = standards.Case("", scheme), model_of(scheme.name).keypair(coins(1))
    case.load("pk", pk)
    case.load("sk", sk)
    if scheme.primitive == KEM:
        case.encapsulate(bytes(32), {"ct": None, "ss": None})
        case.decapsulate(bytes(scheme.ciphertext_bytes), {"ss": None})
    else:
        case.sign(standards.Message(b"text"), bytes(32), {"signature": None})
        case.verify(standards.Message(b"text"), bytes(scheme.signature_bytes), valid=False)
    steps = [replace(step, is_optional=False) for step in case.steps]
    replies = kat.ask(Target(find(target)), [step.request for step in steps])
    assert sum(step.request.startswith("expanded_") for step in steps) == 2
    assert not any(step.problem(reply) for step, reply in zip(steps, replies, strict=True))
