"""Every KEM gives the right bytes, however it is called."""

import random
from functools import cache

import pytest
from checkers.secrets import checks_keys, flipped
from hypothesis import given
from hypothesis import strategies as st
from matrix import KEM, SAMPLED, scheme_of, targets
from models import model_of

from anyring.errors import Failure
from anyring.runners.implementations import find
from anyring.runners.vectors import checks, rsp
from anyring.runners.vectors.nist import Drbg
from anyring.schemes import SCHEMES


@cache
def exchange(scheme):
    model, coins = model_of(scheme), random.Random(1).randbytes
    pk, sk = model.keypair(coins)
    return pk, sk, *model.enc(pk, coins)


def replay(kem, scheme):
    for record in rsp.read(checks.vectors_path(f"{scheme}.rsp"), SCHEMES[scheme]):
        values = record.values
        if "seed" in values:
            coins = Drbg(values["seed"])
            if "sk" in values:
                assert kem.keypair(coins) == (values["pk"], values["sk"]), record.count
            assert kem.enc(values["pk"], coins) == (values["ct"], values["ss"]), record.count
        if "sk" in values:
            assert kem.dec(values["ct"], values["sk"]) == values["ss"], record.count


@pytest.mark.parametrize("scheme", [s for s in SCHEMES if SCHEMES[s].primitive == KEM])
def test_the_models_give_the_stored_vectors(scheme):
    replay(model_of(scheme), scheme)


@pytest.mark.verify("known answers")
@targets(quick=SAMPLED, kind=KEM)
def test_edge_cases_at_odd_addresses_between_canaries(load_kem, target):
    replay(load_kem(target, offset=1), scheme_of(target))


@pytest.mark.verify("known answers")
@targets(quick=SAMPLED, kind=KEM)
def test_every_alignment(load_kem, target):
    for offset in range(32 if find(target).instruction_set.home == "host" else 4):
        kem, coins = load_kem(target, offset=offset), random.Random(1).randbytes
        pk, sk, ct, ss = exchange(scheme_of(target))
        assert kem.keypair(coins) == (pk, sk)
        assert kem.enc(pk, coins) == (ct, ss)
        assert kem.dec(ct, sk) == ss


@cache
def rejections(scheme, stride):
    model, (_, sk, ct, _) = model_of(scheme), exchange(scheme)
    places = [*range(0, len(ct), stride), len(ct) - 1]
    forgeries = (flipped(ct, index, index % 8) for index in places)
    return [(forgery, model.dec(forgery, sk)) for forgery in forgeries]


@pytest.mark.verify("hostile input")
@targets(quick=SAMPLED, kind=KEM)
def test_a_flipped_bit_in_any_byte_gives_the_exact_rejection_key(load_kem, target, pytestconfig):
    kem, (_, sk, _, ss) = load_kem(target, checked=False), exchange(scheme_of(target))
    stride = 1 if pytestconfig.option.full else 7
    for place, (forgery, key) in enumerate(rejections(scheme_of(target), stride)):
        assert kem.dec(forgery, sk) == key != ss, f"byte {place * stride}"


@pytest.mark.verify("known answers")
@pytest.mark.parametrize("victim", ["ct", "sk"])
@targets(quick=SAMPLED, kind=KEM)
def test_the_shared_secret_may_overwrite_an_input(load, target, victim):
    _, sk, valid, _ = exchange(scheme_of(target))
    for ct in (valid, flipped(valid, 0)):
        expected = model_of(scheme_of(target)).dec(ct, sk)
        inputs = {"ct": ct, "sk": sk}
        before = inputs[victim]
        inputs[victim] = shared = bytearray(before)
        assert load(target).call("crypto_kem_dec", shared, *inputs.values(), offset=3).value == 0
        assert shared == expected + before[len(expected) :]


def encapsulate(kem, pk, seed):
    try:
        return kem.enc(pk, Drbg(seed))
    except (Failure, ValueError) as refusal:
        if isinstance(refusal, Failure) and not (checks_keys(kem.scheme) and kem.last.value):
            raise
        return "refused"


def hostile_bytes(length):
    """Noise, or a short pattern over and over, which is what drives sums to their extremes."""
    extreme = st.lists(st.sampled_from(b"\x00\x01\x7f\x80\xfa\xfb\xff"), min_size=1, max_size=13)
    patterns = st.one_of(extreme.map(bytes), st.binary(min_size=1, max_size=26))
    noise = st.integers(0, 2**32).map(lambda seed: random.Random(seed).randbytes(length))
    return st.one_of(noise, patterns.map(lambda pattern: (pattern * length)[:length]))


@pytest.mark.verify("hostile input")
@targets(quick=SAMPLED, kind=KEM)
def test_arbitrary_public_keys_and_ciphertexts(load_kem, target):
    """`ref` is held to the model, and each tuned back end to `ref`."""
    scheme, kem = scheme_of(target), load_kem(target, checked=False)
    oracle = model_of(scheme) if target.endswith("ref") else load_kem(f"{scheme}/ref")
    pk, sk, ct, _ = exchange(scheme)

    @given(hostile_bytes(len(pk)), hostile_bytes(len(ct)), st.binary(min_size=48, max_size=48))
    def agree(pk, ct, seed):
        assert encapsulate(kem, pk, seed) == encapsulate(oracle, pk, seed)
        assert kem.dec(ct, sk) == oracle.dec(ct, sk)

    agree()
