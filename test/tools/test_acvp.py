"""test.py --acvp and --wycheproof, on files in their formats that the models fill."""

import gzip
import hashlib
import json
import os
import random

import pytest
from checkers.secrets import flipped
from models import model_of
from scripts import run

from anyring.errors import Failure
from anyring.runners.build import Build
from anyring.runners.implementations import find
from anyring.runners.platforms import Target
from anyring.runners.vectors import acvp, suites, wycheproof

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
            {
                "tgId": number,
                "parameterSet": name,
                **group,
                "tests": [{"tcId": number, **text(test)}],
            }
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
    return suites.replay(
        Target(find("ml-kem-512/ref"), Build("host")), acvp.read(path)["ml-kem-512"]
    )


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


@pytest.mark.parametrize("ids", [(7, 8), (0, 0)])
def test_two_vector_sets_keep_their_own_answers(tmp_path, ids):
    documents = [kem_set() | {"vsId": each} for each in ids]
    for group in documents[1]["testGroups"]:  # here only the tgId tells the tests apart
        group["tests"][0]["tcId"] = 1
    write(tmp_path / "prompt.json", [only(d, lambda n: n not in ANSWERS) for d in documents])
    answers = [only(d, lambda n: n in ("tcId", *ANSWERS)) for d in documents]
    write(tmp_path / "expectedResults.json", answers[::-1] if ids[0] != ids[1] else answers)
    assert replay(tmp_path) == "8 passed"
    write(tmp_path / "expectedResults.json", answers[:1])
    with pytest.raises(Failure, match="answers 1 vector set"):
        replay(tmp_path)


def test_a_seed_may_be_one_field(tmp_path):
    document = kem_set()
    test = document["testGroups"][1]["tests"][0]
    test["seed"] = test.pop("d") + test.pop("z")
    assert replay(write(tmp_path / "cases.json", document)) == "4 passed"


def test_a_prompt_alone_gets_its_response(tmp_path):
    documents = [kem_set(), *signing_sets()]
    documents[0]["testGroups"][2]["tests"].append({"tcId": 9, "ek": "00", "testPassed": False})
    version, prompts, wanted = {"acvVersion": "1.0"}, [], []
    for number, document in enumerate(documents):
        outputs = {"keyGen": ["pk", "sk"], "sigGen": ["signature"], "sigVer": ["testPassed"]}
        names = outputs.get(document["mode"], ["k", "testPassed"])
        prompts.append(only(document, lambda n, names=names: n not in names) | {"vsId": number})
        answers = only(document, lambda n, names=names: n in ("tcId", *names))["testGroups"]
        groups = [{"tgId": each["tgId"], "tests": each["tests"]} for each in answers]
        wanted.append(prompts[-1] | {"testGroups": groups})
    wanted[0]["testGroups"][0]["tests"][0]["c"] = prompts[0]["testGroups"][0]["tests"][0].pop("c")
    prompt, response = write(tmp_path / "request.json", [version, *prompts]), tmp_path / "out.json"
    arguments = ("test.py", "--acvp", prompt, "--response", response, "ml-kem-512/ref")
    assert "also asks for ml-dsa-44" in run(*arguments, succeeds=False)
    assert not response.exists()
    run(*arguments, "ml-dsa-44/ref")
    assert json.loads(response.read_text()) == [version, *wanted]
    assert "exists" in run(*arguments, "ml-dsa-44/ref", succeeds=False)


def test_a_groups_fields_are_not_copied_for_each_test(tmp_path):
    group = {f"field {k}": k for k in range(8000)} | {"parameterSet": "x" * 100_000}
    group["tests"] = [{"tcId": k} for k in range(30_000)]
    tests = suites.tests_of(tmp_path, acvp.KIND, {"testGroups": [group]})
    assert all(len(test.own) == 1 and test.shared[0] is group for test in tests)
    [(name, suite)] = acvp.read(write(tmp_path / "a.json", {"testGroups": [group]})).items()
    assert len(name) == 60 and suite.unrunnable.total() == 30_000


@pytest.mark.parametrize("encoding", ["ascii", "utf-8"])
def test_any_name_can_be_printed(tmp_path, encoding):
    document = kem_set()
    document["testGroups"][0]["tests"][0]["k"] = "00" * 32
    document["testGroups"][1]["parameterSet"] = "\ud800\x1b"
    path = write(tmp_path / os.fsdecode(b"caf\xe9 \xc3\xa9") / "cases.json", document)
    printed = run(
        "test.py", "--acvp", path, "ml-kem-512/ref", succeeds=False, PYTHONIOENCODING=encoding
    )
    assert "not run \\ud800\\x1b" in printed and "tcId 1 of caf" in printed


def wycheproof_files(folder):
    kem, seed, m = model_of("ml-kem-512"), noise(64), noise(32)
    ek, dk = kem.keypair(lambda _: seed)
    c, k = kem.enc(ek, lambda _: m)
    signer, bad = model_of("ml-dsa-44"), {"result": "invalid"}
    pk, sk = signer.keypair(lambda _: m)
    signed = {"msg": b"text", "ctx": b"c", "sig": signer.sign(sk, b"text", b"c", bytes)}
    groups = {
        "ML-KEM-512": [
            ("MLKEMKeyGen", {"seed": seed, "ek": ek, "dk": dk}),
            ("MLKEMTest", {"seed": seed, "ek": ek, "c": c, "K": k}),
            ("MLKEMEncapsTest", {"ek": ek, "m": m, "c": c, "K": k}),
            ("MLKEMEncapsTest", {"ek": b"\xff" * 800, "m": m, **bad}),
            ("MLKEMDecapsValidationTest", {"dk": flipped(dk, 1570), "c": c, **bad}),
            ("MLKEMDecapsValidationTest", {"dk": dk, "c": c[1:], **bad}),
        ],
        "ML-DSA-44": [
            ("MlDsaSign", {"privateSeed": m, "publicKey": pk, **signed}),
            ("MlDsaSign", {"privateKey": sk, **signed, "ctx": bytes(256), **bad}),
            (
                "MlDsaSign",
                {
                    "privateKey": sk[:128] + b"\xff" + sk[129:],
                    "flags": ["InvalidPrivateKey"],
                    **bad,
                },
            ),
            ("MlDsaVerify", {"publicKey": pk, **signed}),
            ("MlDsaVerify", {"publicKey": pk, **signed, "ctx": b"", **bad}),
        ],
    }
    for name, pairs in groups.items():
        typed = [({"type": kind}, {"result": "valid"} | test) for kind, test in pairs]
        document = vector_set(name[:6], "", typed) | {"numberOfTests": len(typed)}
        yield write(
            folder / f"{name.replace('-', '', 1).replace('-', '_').lower()}_test.json", document
        )


def test_wycheproofs_files(tmp_path):
    kem, _ = wycheproof_files(tmp_path)
    write(tmp_path / "aes_gcm_test.json", {"algorithm": "AES-GCM", "testGroups": []})
    printed = run("test.py", "--wycheproof", tmp_path, "ml-kem-512/ref", "ml-dsa-44/ref")
    assert "ml-kem-512/ref: 5 passed, and 1 have a length" in printed
    assert "ml-dsa-44/ref: 5 passed  [" in printed
    with pytest.raises(Failure, match="use --wycheproof"):
        acvp.read(kem)


@pytest.mark.parametrize(
    ("group", "change", "message"),
    [
        (1, {"K": "00" * 32}, "1 failed.*\n.*tcId 2 of .*: K differs"),
        (2, {"result": "invalid"}, "enc_derand succeeded, but must be refused"),
        (5, {"result": "valid"}, "1 not run, because ct has 767 bytes"),
    ],
)
def test_a_wycheproof_case_can_fail(tmp_path, group, change, message):
    path, _ = wycheproof_files(tmp_path)
    document = json.loads(path.read_text())
    document["testGroups"][group]["tests"][0] |= change
    suite = wycheproof.read(write(path, document))["ml-kem-512"]
    with pytest.raises(Failure, match=message):
        suites.replay(Target(find("ml-kem-512/ref"), Build("host")), suite)
