"""test.py --acvp, on files in NIST's format that the models fill."""

import gzip
import hashlib
import json
import random

import pytest
from checkers.secrets import flipped
from models import model_of
from scripts import run

from anyring.errors import Failure
from anyring.runners import acvp
from anyring.runners.build import Build
from anyring.runners.implementations import find
from anyring.runners.platforms import Target

noise = random.Random(0).randbytes
ANSWERS = ("k", "signature", "testPassed")


def vector_set(algorithm, mode, groups):
    """`groups` pairs each group's own fields with its one test."""
    name = {"ML-KEM": "ML-KEM-512", "ML-DSA": "ML-DSA-44"}[algorithm]

    def text(fields):
        return {n: v.hex().upper() if isinstance(v, bytes) else v for n, v in fields.items()}

    return {
        "algorithm": algorithm,
        "mode": mode,
        "testGroups": [
            {"parameterSet": name, **group, "tests": [{"tcId": number, **text(test)}]}
            for number, (group, test) in enumerate(groups, 1)
        ],
    }


def kem_set():
    model, d, z, m = model_of("ml-kem-512"), noise(32), noise(32), noise(32)
    ek, dk = model.keypair(lambda _: d + z)
    c, k = model.enc(ek, lambda _: m)
    groups = [
        ({"function": "encapsulation"}, {"ek": ek, "m": m, "c": c, "k": k}),
        ({"function": "decapsulation", "keyFormat": "seed"}, {"d": d, "z": z, "c": c, "k": k}),
        ({"function": "encapsulationKeyCheck"}, {"ek": b"\xff" * 800, "testPassed": False}),
        ({"function": "decapsulationKeyCheck"}, {"dk": dk, "testPassed": True}),
    ]
    return vector_set("ML-KEM", "encapDecap", groups)


def signing_sets():
    model, seed, text = model_of("ml-dsa-44"), noise(32), noise(8192)
    pk, sk = model.keypair(lambda _: seed)
    oid, tr = bytes.fromhex("060960864801650304020B"), hashlib.shake_256(pk).digest(64)
    forms = [
        ({"signatureInterface": "external", "preHash": "pure"}, b"\0\1c" + text),
        (
            {"signatureInterface": "external", "preHash": "preHash", "hashAlg": "SHAKE-128"},
            b"\1\1c" + oid + hashlib.shake_128(text).digest(32),
        ),
        ({"signatureInterface": "internal", "externalMu": False}, text),
        ({"signatureInterface": "internal", "externalMu": True}, text),
    ]
    signing, verifying = [], []
    for group, framed in forms:
        signature = model._scheme._sign_internal(sk, framed, bytes(32))
        mu = hashlib.shake_256(tr + framed).digest(64)
        test = {"message": text, "context": b"c", "mu": mu, "signature": signature}
        signing.append(({**group, "deterministic": True}, {"sk": sk, **test}))
        verifying.append((group, {"pk": pk, **test, "testPassed": True}))
    verifying.append((group, {**test, "pk": flipped(pk, 50), "testPassed": False}))
    return [
        vector_set("ML-DSA", "keyGen", [({}, {"seed": seed, "pk": pk, "sk": sk})]),
        vector_set("ML-DSA", "sigGen", signing),
        vector_set("ML-DSA", "sigVer", verifying),
    ]


def write(path, document):
    path.parent.mkdir(exist_ok=True)
    data = json.dumps(document).encode()
    path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)
    return path


def only(document, keep):
    groups = [
        group | {"tests": [{n: v for n, v in t.items() if keep(n)} for t in group["tests"]]}
        for group in document["testGroups"]
    ]
    return document | {"testGroups": groups}


def replay(path):
    return acvp.replay(Target(find("ml-kem-512/ref"), Build("host")), acvp.read(path)["ml-kem-512"])


def test_a_folder_of_every_kind_of_case(tmp_path):
    for number, document in enumerate([kem_set(), *signing_sets()]):
        write(tmp_path / f"set {number}/internalProjection.json", document)
    printed = run("test.py", "--acvp", tmp_path, "ml-kem-512/ref", "ml-dsa-44/ref")
    assert "ml-kem-512/ref: 4 passed" in printed and "ml-dsa-44/ref: 10 passed" in printed
    assert "has no cases for saber" in run("test.py", "--acvp", tmp_path, "saber", succeeds=False)


def test_a_prompt_is_joined_to_its_answers_and_counts_once(tmp_path):
    document = kem_set()
    prompt = write(tmp_path / "prompt.json.gz", only(document, lambda name: name not in ANSWERS))
    with pytest.raises(Failure, match="only questions"):
        acvp.read(tmp_path)
    answers = only(document, lambda name: name in ("tcId", *ANSWERS))
    answers = write(tmp_path / "expectedResults.json", [{"acvVersion": "1.0"}, answers])
    write(tmp_path / "internalProjection.json", document)
    write(tmp_path / "prompt.json", json.loads(gzip.decompress(prompt.read_bytes())))
    assert [replay(path) for path in (tmp_path, prompt, answers)] == ["4 passed"] * 3


@pytest.mark.parametrize(
    ("group", "change", "message"),
    [
        (0, {"k": "00" * 32}, "3 passed, 1 failed, 0 not run\n.*tcId 1 of .*: k differs at byte 0"),
        (2, {"testPassed": True}, "tcId 3 of .*: check_pk was refused"),
        (3, {"testPassed": False}, "tcId 4 of .*: check_sk succeeded, but must be refused"),
        (2, {"ek": "00" * 801}, "3 passed, 0 failed, 1 not run\n.*because pk has 801 bytes"),
        (3, {"testPassed": None}, "1 not run, because the files do not give testPassed"),
        (0, {"function": "other"}, 'not run, because its mode or function, "other", is unknown'),
        (0, {"m": "xy"}, "tcId 1 of .*: m is not a string of hexadecimal"),
    ],
)
def test_a_case_that_fails_or_cannot_be_run_is_named(tmp_path, group, change, message):
    document = kem_set()
    document["testGroups"][group]["tests"][0] |= change
    with pytest.raises(Failure, match=message):
        replay(write(tmp_path / "cases.json", document))


def test_cases_of_other_algorithms_are_not_passed(tmp_path):
    document = kem_set()
    document["testGroups"][0]["parameterSet"] = "SLH-DSA-SHA2-128s"
    path = write(tmp_path / "cases.json", document)
    printed = run("test.py", "--acvp", path, "-p", "host", succeeds=False)
    assert "not run SLH-DSA-SHA2-128s: 1 cases" in printed and "3 passed" in printed


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", b"{", "is not JSON"),
        ("a.json", b"[" * 100_000, "is not JSON"),
        ("a.json", b"{}", "has no testGroups"),
        ("a.json", b'{"testGroups": [1]}', "testGroups should hold objects"),
        ("a.json", b'{"testGroups": [{"tests": [{}]}]}', "no number as its tcId"),
        ("a.json", b'{"testGroups": []}', "holds no test cases"),
        ("a.json.gz", b"{}", "cannot read"),
        ("a.json.gz", gzip.compress(b"{}")[:-9], "cannot read"),
        ("a.json.gz", gzip.compress(bytes(1 << 20)) * 65, "unpacks to more than 64 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_malformed_file_is_refused(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(Failure, match=message):
        acvp.read(tmp_path / name)
