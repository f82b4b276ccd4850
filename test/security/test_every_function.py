"""Every function that touches a secret keeps it, on the M4's binaries. A new row of api.py is
checked without being named. On AArch64, the functions of expanded keys are traced.

On the host, the program `exercise` takes them through Valgrind and the sanitizers.
"""

import random
import re

import numpy as np
import pytest
from checkers import signer, traces
from checkers.kem import Kem
from matrix import EXPANDING, KEM, SAMPLED, only_in_full, scheme_of, targets
from models import model_of

from anyring import api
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
SECRETS = ("sk", "esk", "seed", "coins", "ss")
# These take a secret key, and read only its public parts.
READ_NO_SECRET = re.compile(r"kem_check_sk|mu_init|expand_pk")
# `anyring check` takes the rest, which have only NIST's functions.
WITH_MORE = "|".join(n for n, s in SCHEMES.items() if any(f.families for f in api.functions_of(s)))


def room(target, kind):
    return bytearray(find(target).expanded_bytes[kind])


def valid_inputs(target):
    """By the names that api.py gives the parameters."""
    scheme, coins = SCHEMES[scheme_of(target)], random.Random(1).randbytes
    model = model_of(scheme.name)
    pk, sk = model.keypair(coins)
    inputs = {"pk": pk, "sk": sk, "seed": coins(64), "coins": coins(32)}
    inputs |= {"epk": room(target, "pk"), "esk": room(target, "sk")}
    if scheme.primitive == KEM:
        return inputs | {"ct": model.enc(pk, coins)[0]}
    inputs |= {"m": b"message", "mlen": 7, "ctx": b"context", "ctxlen": 7, "mu": bytes(64)}
    return inputs | {"digest": bytes(32), "digestlen": 32, "hash": b"SHA2-256\0"}


def secret_bits_of(name, value, function, pk):
    """All of an expanded key but its tag counts as secret, wherever it is not only hashed."""
    if name == "sk" or (name == "esk" and "mu_init" in function.name):
        shadow = secret_bits(bytes(value), pk)
    else:
        shadow = SECRET * len(value)
    return bytes(TAG_BYTES) + shadow[TAG_BYTES:] if name == "esk" else shadow


def call_of(function, inputs):
    """Its arguments, and the secret bits of those by their places."""
    arguments, shadows = [], {}
    for parameter, name in zip(function.parameters.split(", "), names_in(function), strict=True):
        if "*" in parameter and not parameter.startswith("const"):
            is_kept = "_expand_" in function.name  # for the functions that follow
            arguments.append(inputs[name] if is_kept else np.zeros(1 << 14, "u8"))
            continue
        if name in SECRETS and inputs[name]:
            shadows[len(arguments)] = secret_bits_of(name, inputs[name], function, inputs["pk"])
        arguments.append(inputs[name])
    return arguments, shadows


def names_in(function):
    return function.arguments.split(", ")


def steps(target, functions):
    """Where coins or a seed may be NULL, a function runs once more, to draw them."""
    inputs = valid_inputs(target)
    for function in functions:
        yield function.name, *call_of(function, inputs)
        if {"seed", "coins"} & set(names_in(function)) and "derand" not in function.name:
            yield function.name, *call_of(function, inputs | {"seed": 0, "coins": 0})


def follow_secrets(target, build, sources=None):
    scheme = SCHEMES[scheme_of(target)]
    functions = [
        each
        for each in api.functions_of(scheme)
        if set(names_in(each)) & set(SECRETS) or "_expand_" in each.name
    ]
    prefix = scheme.symbol_prefix(find(target).name)
    roots = [prefix + each.name for each in functions]
    code = library.load(find(target), with_marks(build), roots=roots, sources=sources)
    observer = Observer(code, Target(find(target), build).limits, Allowances(), is_own=True)

    def run():
        for name, arguments, shadows in steps(target, functions):
            assert observer.call(name, prefix + name, arguments, shadows) == 0, name
            assert observer.taint.has_read_a_secret != bool(READ_NO_SECRET.search(name)), name
            assert not observer.taint.registers[0], f"{name} returns a secret"
            for problem, note in leftovers.in_registers(observer.taint):
                observer.note(problem, note=note)

    return findings.judge(observer, lambda: observer.run(run, 0), Allowances(), build, True)


@pytest.mark.verify("M4 secrecy")
@pytest.mark.parametrize("build", [Build(), only_in_full(Build(opt="size"))], ids=["O3", "Os"])
@targets("m4", "ref", only=WITH_MORE, quick=f"{SAMPLED}m4$|512/m4stack")
def test_no_secret_steers_or_stays_on_the_m4(target, build):
    verdict = follow_secrets(target, build)
    assert not verdict.findings, "\n".join(map(str, verdict.findings))


def test_a_new_function_that_leaks_is_found(monkeypatch):
    monkeypatch.setattr(api, "FUNCTIONS", [api.Function("crypto_kem_peek", api.SK)])
    source = """volatile int sink;
        int anyring_saber_m4_crypto_kem_peek(const unsigned char *sk) {
            for (int i = 0; i < sk[0]; i++) sink = 0;
            return 0;
        }"""
    verdict = follow_secrets("saber/m4", Build(), {"peek.c": source})
    assert "crypto_kem_peek: a branch depends on a secret" in str(verdict.findings[0])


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
@targets("neon", only=EXPANDING, quick="ml-kem-512")
def test_secrets_change_no_trace_on_aarch64(load, target, make_calls):
    scheme, code = SCHEMES[scheme_of(target)], load(target, checked=False)
    code.caller.exempt(traces.PUBLIC_SAMPLING)
    calls = {name: group for name, group in make_calls(4).items() if name != "keypair"}
    kind = ExpandingKem if scheme.primitive == KEM else ExpandingSigner
    traces.check(kind(code, scheme), calls)
