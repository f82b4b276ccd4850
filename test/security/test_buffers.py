"""Another party may watch or change a public key, a ciphertext or a signature during a call."""

import random
from collections import Counter

import numpy as np
import pytest
import unicorn
from checkers import signer
from matrix import SAMPLED, SIGNATURE, scheme_of, targets

from anyring.runners import library
from anyring.runners.build import Build
from anyring.runners.implementations import find
from anyring.schemes import SCHEMES

EXCLUSIVE = Build(flags=("-DANYRING_EXCLUSIVE_BUFFERS",))
TEXT = b"pay one coin to the baker"


class Watched:
    """Records each access to the buffers of a call."""

    def __init__(self, target, build=None):
        self.library = library.load(find(target), build or Build(), checked=False)
        self.library.randombytes = random.Random(0).randbytes
        self.engine, buffers = self.library.caller.core.engine, self.library.caller.buffers
        kinds = unicorn.UC_HOOK_MEM_READ | unicorn.UC_HOOK_MEM_WRITE
        self.engine.hook_add(kinds, self._note, begin=buffers.start, end=buffers.stop)
        self.on_read = lambda offset: None

    def _note(self, _, kind, address, size, value, __):
        for index in range(size):
            if 0 <= (offset := address + index - self.start) < self.length:
                if kind == unicorn.UC_MEM_READ:
                    self.reads[offset] += 1
                    self.on_read(offset)
                else:
                    self.writes.append((offset, value >> 8 * index & 255))

    def call(self, name, *arguments, watch):
        """`watch` is the place of an argument. The buffers lie as Library.call lays them."""
        self.start = self.library.caller.buffers.start
        for buffer in (each for each in arguments[: watch + 1] if not isinstance(each, int)):
            self.start += -self.start % library.ALIGNMENT + len(library.CANARY)
            if buffer is not arguments[watch]:
                self.start += memoryview(buffer).nbytes + len(library.CANARY)
        self.length, self.reads, self.writes = len(arguments[watch]), Counter(), []
        return self.library.call(name, *arguments).value


def faults(target, build=None):
    scheme, code, found = SCHEMES[scheme_of(target)], Watched(target, build), []

    def writes(name, *arguments):
        if code.library.has(name):
            assert code.call(name, *arguments, watch=0) == 0 and len(code.writes) >= code.length
            if code.reads or any(arguments[0][offset] != byte for offset, byte in code.writes):
                found.append(f"{name} works in its output")

    def reads(name, *arguments, watch):
        if code.library.has(name):
            assert code.call(name, *arguments, watch=watch) == 0 and len(code.reads) == code.length
            if max(code.reads.values()) > 1:
                found.append(f"{name} reads its input twice")

    pk, sk = bytearray(scheme.public_key_bytes), bytearray(scheme.secret_key_bytes)
    writes(f"{scheme.primitive}_keypair", pk, sk)
    writes(f"{scheme.primitive}_keypair_derand", pk, sk, bytes(64))
    epk, esk = bytearray(1 << 17), bytearray(1 << 17)
    if code.library.has(f"{scheme.primitive}_expand_pk"):
        code.call(f"{scheme.primitive}_expand_pk", epk, pk, watch=1)
        code.call(f"{scheme.primitive}_expand_sk", esk, sk, watch=1)
    if scheme.primitive == SIGNATURE:
        sig, length, mu = bytearray(scheme.signature_bytes), np.zeros(1, "u4"), bytes(64)
        writes("crypto_sign_signature", sig, length, TEXT, len(TEXT), sk)
        reads("crypto_sign_verify", sig, len(sig), TEXT, len(TEXT), pk, watch=0)
        writes("crypto_sign_signature_mu", sig, length, mu, bytes(32), sk)
        reads("crypto_sign_verify_mu", sig, len(sig), mu, pk, watch=0)
        writes("crypto_sign_signature_mu_expanded", sig, length, mu, bytes(32), esk)
        reads("crypto_sign_verify_mu_expanded", sig, len(sig), mu, epk, watch=0)
    else:
        ct, ss = bytearray(scheme.ciphertext_bytes), bytearray(scheme.shared_secret_bytes)
        writes("crypto_kem_enc", ct, ss, pk)
        writes("crypto_kem_enc_derand", ct, ss, pk, bytes(32))
        reads("crypto_kem_dec", ss, ct, sk, watch=1)
        reads("crypto_kem_dec_unchecked", ss, ct, sk, watch=1)
        writes("crypto_kem_enc_expanded", ct, ss, epk)
        reads("crypto_kem_dec_expanded", ss, ct, esk, watch=1)
        writes("crypto_kem_keypair_expanded", pk, esk, bytes(64))
    return found


@pytest.mark.verify("shared buffers")
@targets("m4", quick=SAMPLED)
def test_outputs_are_only_published_and_inputs_read_once(target):
    assert faults(target) == []


@targets("m4", only="ml-dsa-44/m4$")
def test_exclusive_buffers_drop_the_copies(target):
    found = faults(target, EXCLUSIVE)
    assert "crypto_sign_signature works in its output" in found
    assert "crypto_sign_verify reads its input twice" in found


@pytest.mark.verify("shared buffers")
@targets("m4", quick=SAMPLED, kind=SIGNATURE)
def test_opening_never_gives_a_message_that_changed_after_it_was_hashed(load_kem, target):
    portable, code = load_kem(f"{scheme_of(target)}/ref"), Watched(target)
    pk, sk = portable.keypair(random.Random(0).randbytes)
    sm = bytearray(portable.sign(sk, random.Random(1).randbytes, TEXT))
    first = len(sm) - len(TEXT)

    def opened():
        m, length = bytearray(len(TEXT)), np.ones(1, "u4")
        status = code.call("crypto_sign_open", m, length, sm, len(sm), pk, watch=2)
        assert max(code.reads[offset] for offset in range(first)) == 1
        return status, bytes(m[: length[0]]), any(m)

    def tamper(offset):
        if offset == first and code.reads[offset] == 2:
            code.engine.mem_write(code.start + len(sm) - 5, b"thief")

    assert opened() == (0, TEXT, True)
    code.on_read = tamper
    assert opened() == (-1, b"", False)


@targets("ref", kind=SIGNATURE, quick=SAMPLED)
def test_the_length_of_an_opened_message_may_lie_on_the_signed_one(load, load_kem, target):
    source = """#include "api.h"
        int open_over(uint8_t *m, size_t *sm, size_t length, const uint8_t *pk) {
            return crypto_sign_open_ctx(m, sm, (const uint8_t *)sm, length, 0, 0, pk); }"""
    pk, sk = load_kem(target).keypair(random.Random(0).randbytes)
    sm, m = bytearray(load_kem(target).sign(sk, random.Random(1).randbytes)), bytearray(99)
    assert load(target, sources={"o.c": source}).call("open_over", m, sm, len(sm), pk).value == 0
    assert m.startswith(signer.MESSAGE) and sm[0] == len(signer.MESSAGE)
