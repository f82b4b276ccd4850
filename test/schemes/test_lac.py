"""LAC's steps and quirks on every back end, against the model."""

import dataclasses
import hashlib
import random

import numpy as np
import pytest
from matrix import scheme_of, targets
from models import model_of
from models.lac import Q, prg, ring_mul

every_target, smallest_targets = targets(only="lac"), targets(only="lac-128")

PRODUCT = """
#include <string.h>
#include "backend.h"
void product(uint8_t *out, const uint8_t *a, const int8_t *s, const int8_t *e);
void product(uint8_t *out, const uint8_t *a, const int8_t *s, const int8_t *e) {
    short_poly small;
    short_operand operand;
    memcpy(&small, s, LAC_N);
    prepare_operand(&operand, &small);
    memcpy(&small, e, LAC_N);
    multiply_add(out, a, &operand, &small);
}
"""


def model_for(target):
    return model_of(scheme_of(target))


def noise(length, seed=0):
    return random.Random(f"{length} {seed}").randbytes(length)


def sampled(library, model, seed):
    """The positions and the polynomial that a seed gives."""
    positions, poly = np.zeros(2 * model.params.h, "<u2"), np.zeros(model.params.n, np.int8)
    library.call("sample_positions", positions, seed, offset=1)
    library.call("sample_short", poly, seed)
    return positions.tolist(), poly.tolist()


def expected_sample(model, seed):
    positions = model.positions(seed)
    return positions.tolist(), model.short(positions).tolist()


def flipped(word, bits):
    mask = sum(1 << 8 * len(word) - 1 - bit for bit in bits)
    return (int.from_bytes(word, "big") ^ mask).to_bytes(len(word), "big")


@every_target
def test_parity(load, target):
    model = model_for(target)
    size = model.params.msg_bytes
    for message in (bytes(size), b"\xff" * size, *(noise(size, i) for i in range(4))):
        parity = bytearray(model.params.parity_bytes)
        load(target).call("bch_parity", parity, message, offset=1)
        assert message + parity == model.bch.encode(message)


@every_target
@pytest.mark.verify("worst cases")
def test_every_count_of_errors(load, target):
    """Up to t are corrected. More give the model's answer. The trace never changes."""
    model, chooser = model_for(target), random.Random(0)
    t, size = model.params.t, model.params.msg_bytes
    end = 8 * size + model.bch.parity_bits
    traces = []
    for count in [*range(t + 4), 2 * t + 1, 64]:
        message = noise(size, count)
        patterns = [range(count), range(end - count, end)]
        for places in (range(8 * size), range(8 * size, end), range(end)):
            patterns.append(chooser.sample(places, count))
        for errors in patterns:
            word, out = flipped(model.bch.encode(message), errors), bytearray(size)
            result = load(target).call("bch_decode", out, word, offset=1)
            assert out == (message if count <= t else model.bch.decode(word)), errors
        traces.append(result.trace)
    assert all(trace == traces[0] for trace in traces)


@every_target
def test_an_error_in_any_bit_is_corrected(load, target):
    """The bits that pad the parity are among them, and do not count."""
    model = model_for(target)
    t, message = model.params.t, noise(model.params.msg_bytes)
    end, out = model.code_bits - model.bch.pad_bits, bytearray(len(message))
    for start in range(0, end, t):
        errors = [*range(start, min(start + t, end)), *range(end, model.code_bits)]
        load(target).call("bch_decode", out, flipped(model.bch.encode(message), errors))
        assert out == message


@every_target
def test_fixed_weight_sampler(load, target):
    model = model_for(target)
    for seed in (noise(32, i) for i in range(6)):
        assert sampled(load(target), model, seed) == expected_sample(model, seed)


@every_target
@pytest.mark.parametrize("pattern", ["last card", "own card", "next card", "late", "crowded"])
@pytest.mark.verify("worst cases")
def test_draws_that_no_seed_gives(load, target, pattern):
    model, library = model_for(target), load(target)
    n, weight, count = model.params.n, 2 * model.params.h, model.params.draws
    batch = {
        "last card": [0xFFFF] * count,
        # Many repeat an earlier draw, or name the slot of a step soon to come.
        "crowded": [min(i + byte % 24, n - 1) for i, byte in enumerate(noise(count, 0))],
        "own card": list(range(count)),
        "next card": list(range(1, count + 1)),
        "late": [0] * (count - weight + 1) + [n - 2] * (weight - 1),
    }[pattern]
    deck, done = list(range(n)), 0
    for draw in (draw % n for draw in batch):
        if done < weight and draw >= done:
            deck[done], deck[draw], done = deck[draw], deck[done], done + 1

    draws = np.array([0xAAAA] * weight + batch + [0xFFFF] * (-count % 16), "<u2")
    positions, poly = np.zeros(weight, "<u2"), np.zeros(n, np.int8)
    assert library.call("accept_draws", draws, 0).value >= weight
    library.call("positions_from_draws", positions, draws)
    library.call("short_from_draws", poly, draws)
    assert positions.tolist() == deck[:weight]
    assert poly.tolist() == model.short(np.array(deck[:weight])).tolist()


@smallest_targets
def test_further_batches(load, target):
    """With 150 draws a batch, every seed needs three."""
    model = model_for(target)
    model.params = dataclasses.replace(model.params, draws=150)
    library = load(target, flags=["-DBATCH_DRAWS=150"])
    for seed in (noise(32, i) for i in range(6)):
        assert sampled(library, model, seed) == expected_sample(model, seed)


@pytest.mark.parametrize("target", ["lac-128-v3a/m4"])
def test_cached_sram_leaves_no_secret_address(load, target):
    model, library = model_for(target), load(target, flags=["-DANYRING_CACHED_SRAM"])
    assert sampled(library, model, noise(32)) == expected_sample(model, noise(32))
    poly = bytearray(model.params.n)
    first, second = (library.call("sample_short", poly, noise(32, i)).trace for i in range(2))
    assert first == second


@every_target
def test_uniform_sampler_with_a_second_link(load, target):
    model = model_for(target)
    n, link = model.params.n, model.params.msg_bytes
    seeds = (noise(32, i) for i in range(100_000))
    seed = next(s for s in seeds if sum(byte >= Q for byte in prg(s, n)) > link)
    out = bytearray(n)
    load(target).call("sample_uniform", out, seed, offset=1)
    assert list(out) == model.uniform(seed).tolist()


@every_target
def test_positions_of_a_corrupt_key(load, target):
    model = model_for(target)
    size = 4 * model.params.h
    for positions in (noise(size), b"\xff" * size, bytes(size), noise(size // 2) * 2):
        poly = np.ones(model.params.n, np.int8)
        load(target).call("short_from_positions", poly, positions)
        assert poly.tolist() == model.short(np.frombuffer(positions, "<u2").astype(int)).tolist()


def extreme_operands(n, weight):
    """Pairs that drive some coefficient of the product to its limit, raw or centred."""
    chooser = np.random.default_rng(0)
    for low, high in ((0, 255), (126, 125), (128, 127), (251, 250)):
        for place in (0, n - 1, int(chooser.integers(n))):
            for sign in (1, -1):
                s = np.zeros(n, np.int64)
                s[chooser.permutation(n)[:weight]] = chooser.choice([-1, 1], weight)
                factors = np.array([s[place - i] * (1 if i <= place else -1) for i in range(n)])
                yield np.where(sign * factors > 0, high, low), s
        for sign in (1, -1):
            yield np.full(n, high), np.array([sign] * weight + [0] * (n - weight))
            yield np.full(n, low), np.array([sign] * weight + [0] * (n - weight))


@every_target
@pytest.mark.verify("worst cases")
def test_extreme_products(load, target):
    params, library = model_for(target).params, load(target, sources={"product.c": PRODUCT})
    chooser = np.random.default_rng(1)
    for a, s in extreme_operands(params.n, 2 * params.h):
        e, out = chooser.choice([-1, 0, 1, 119, 125, 126], params.n), bytearray(params.n)
        operands = (x.astype(np.uint8).tobytes() for x in (a, s, e))
        library.call("product", out, *operands, offset=1)
        assert list(out) == ((ring_mul(a, s) + e) % Q).tolist()


@every_target
@pytest.mark.parametrize("byte", range(Q, 256))
@pytest.mark.verify("worst cases")
def test_bytes_beyond_q(load_kem, target, byte):
    model, kem = model_for(target), load_kem(target)
    pk = noise(32) + bytes([byte]) * model.params.n
    assert kem.enc(pk, noise) == model.enc(pk, noise)
    ct, (_, sk) = bytes([byte]) * model.ct_bytes, model.keypair(noise)
    assert kem.dec(ct, sk) == model.dec(ct, sk)


@every_target
def test_decryption_of_arbitrary_bytes(load, target):
    """Rejection would hide a wrong threshold, so this looks below it."""
    model = model_for(target)
    for seed in range(8):
        ct, secret = noise(model.ct_bytes, seed), noise(4 * model.params.h, seed)
        s = model.short(np.frombuffer(secret, "<u2").astype(int))
        out = bytearray(model.params.msg_bytes)
        load(target).call("pke_decrypt", out, ct, secret, offset=1)
        assert out == model.bch.decode(model.noisy_codeword(ct, s))


@every_target
def test_rejection_key_hashes_the_received_ciphertext(load_kem, target):
    model = model_for(target)
    ct, (_, sk), size = noise(model.ct_bytes), model.keypair(noise), model.ss_bytes
    secret_hash = hashlib.sha256(sk[: -model.pk_bytes]).digest()[:size]
    assert load_kem(target).dec(ct, sk) == hashlib.sha256(secret_hash + ct).digest()[:size]
