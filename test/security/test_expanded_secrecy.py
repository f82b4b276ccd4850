"""The functions of expanded keys keep their secrets, on the M4's and on AArch64's binaries.

On the host, the program `exercise` takes them through Valgrind and the sanitizers.
"""

import random

import numpy as np
import pytest
from checkers import signer, traces
from checkers.kem import Kem
from matrix import EXPANDING, KEM, only_in_full, scheme_of, targets
from models import model_of

from anyring.runners import library
from anyring.runners.build import Build
from anyring.runners.implementations import find
from anyring.runners.platforms import Target
from anyring.runners.secrecy import findings, leftovers
from anyring.runners.secrecy.allowances import Allowances
from anyring.runners.secrecy.exchange import secret_bits
from anyring.runners.secrecy.observer import SECRET, Observer, with_marks
from anyring.schemes import SCHEMES

TAG_BYTES = 8


def room(target, kind):
    return bytearray(find(target).expanded_bytes[kind])


def steps(target):
    """Each is a function, its arguments, and the secret bits of those by their places."""
    scheme, epk, esk = SCHEMES[scheme_of(target)], room(target, "pk"), room(target, "sk")
    pk, sk = model_of(scheme.name).keypair(random.Random(1).randbytes)
    all_but_the_tag = bytes(TAG_BYTES) + SECRET * (len(esk) - TAG_BYTES)
    yield "expand_sk", (esk, sk), {1: secret_bits(sk, pk)}
    if scheme.primitive != KEM:
        signature, length = bytearray(scheme.signature_bytes), np.zeros(1, "u8")
        yield "signature_mu_expanded", (signature, length, bytes(64), 0, esk), {4: all_but_the_tag}
        return
    ct, ss = bytearray(scheme.ciphertext_bytes), bytearray(32)
    yield "expand_pk", (epk, pk), {}
    yield "enc_expanded", (ct, ss, epk), {}
    yield "dec_expanded", (ss, ct, esk), {2: all_but_the_tag}
    if scheme.family == "ml-kem":
        yield "keypair_expanded", (bytearray(len(pk)), esk, 0), {}


def follow_secrets(target, build):
    scheme, planned = SCHEMES[scheme_of(target)], list(steps(target))
    prefix = f"{scheme.symbol_prefix(find(target).name)}{scheme.primitive}_"
    code = library.load(find(target), with_marks(build), roots=[prefix + s[0] for s in planned])
    observer = Observer(code, Target(find(target), build).limits, Allowances(), is_own=True)

    def run():
        for name, arguments, shadows in planned:
            assert observer.call(name, prefix + name, arguments, shadows) == 0
            assert observer.taint.has_read_a_secret == (name != "expand_pk"), name
            for problem, note in leftovers.in_registers(observer.taint):
                observer.note(problem, note=note)

    return findings.judge(observer, lambda: observer.run(run, 0), Allowances(), build, True)


@pytest.mark.verify("M4 secrecy")
@pytest.mark.parametrize("build", [Build(), only_in_full(Build(opt="size"))], ids=["O3", "Os"])
@targets("m4", "ref", slow=True, only=EXPANDING, quick="/m4")
def test_no_secret_steers_or_stays_on_the_m4(target, build):
    verdict = follow_secrets(target, build)
    assert not verdict.findings, "\n".join(map(str, verdict.findings))


class ExpandingKem(Kem):
    def enc(self, pk, randombytes):
        return super().enc(self._expand("pk", pk), randombytes)

    def dec(self, ct, sk):
        return super().dec(ct, self._expand("sk", sk))

    def _expand(self, kind, key):
        expanded = room(f"{self.scheme.name}/neon", kind)
        super()._run(f"expand_{kind}", expanded, key)
        return expanded

    def _run(self, operation, *buffers):
        super()._run(f"{operation}_expanded", *buffers)


class ExpandingSigner(signer.Signer):
    def sign(self, sk, randombytes):
        esk, signature = room(f"{self.scheme.name}/neon", "sk"), self.scheme.signature_bytes
        self._run("crypto_sign_expand_sk", randombytes, esk, sk)
        arguments = bytearray(signature), np.zeros(1, "u8"), bytes(64), 0, esk
        self._run("crypto_sign_signature_mu_expanded", randombytes, *arguments)


@pytest.mark.verify("AArch64 traces")
@targets("neon", slow=True, only=EXPANDING, quick="kem")
def test_secrets_change_no_trace_on_aarch64(load, target, make_calls):
    scheme, code = SCHEMES[scheme_of(target)], load(target, checked=False)
    code.caller.exempt(traces.PUBLIC_SAMPLING)
    calls = {name: group for name, group in make_calls(4).items() if name != "keypair"}
    kind = ExpandingKem if scheme.primitive == KEM else ExpandingSigner
    traces.check(kind(code, scheme), calls)
