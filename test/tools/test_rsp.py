"""Reading .rsp files, and naming what differs."""

import hashlib
import re
from pathlib import Path

import pytest
from models import model_of

from anyring.errors import Failure
from anyring.runners.build import Build
from anyring.runners.implementations import find
from anyring.runners.platforms import Target
from anyring.runners.vectors import checks, nist, rsp
from anyring.schemes import SCHEMES

PATH = checks.vectors_path("saber.rsp")
TEXT = PATH.read_text()
SABER = Target(find("saber/ref"), Build("host"))


def read(tmp_path, content):
    path = tmp_path / "mine.rsp"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return [(record.count, record.values) for record in rsp.read(path, SCHEMES["saber"])]


@pytest.mark.parametrize(
    "respell",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: "\r" * 1_000_000 + text,  # hours, if each started a search for a line feed
        lambda text: text.replace("\n", "\n\n \t\n"),
        lambda text: text.replace("\n\n", "\n").rstrip(),
        lambda text: text.replace(" = ", "="),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: b"# caf\xe9\n" + text.encode(),
        str.lower,
        str.upper,
    ],
)
def test_spelling_makes_no_difference(tmp_path, respell):
    records = read(tmp_path, respell(TEXT))
    assert records == read(tmp_path, TEXT)
    assert len(records) == 12
    assert records[0][1]["seed"] == nist.official_seeds(1)[0]


@pytest.mark.parametrize(
    ("pattern", "replacement", "message"),
    [
        ("pk = 29", "pk = 2G", "line 6: digit 2 of pk, 'g', is not hexadecimal"),
        ("pk = 29", "pk = 2", "line 6: pk has an odd number"),
        ("pk = 29", "pk = ", "line 6: pk has 991 bytes, but saber needs 992"),
        ("pk = .*", "pk =", "line 6: pk is empty"),
        ("pk = ", "pk ", 'line 6: expected "name = value"'),
        ("pk = ", "key = ", "line 6: unknown field 'key'"),
        ("pk = ", "\u03c1 = ", "line 6: this is a file of CCTV's intermediate values"),
        ("pk = ", "", "line 6: this is a list of bare keys"),
        ("count = 0", "count = x", "line 4: count is 'x'"),
        ("count = 0", "", "line 5: seed comes before"),
        ("count = 1", "", "line 13: record 0 has a second sk"),
        ("ss = .*", "", "line 4: record 0 has no ss"),
        ("(?s).*", "", "line 1: the file holds no records"),
        ("(?s).*", "\0\1\2", "line 1: expected"),
    ],
)
def test_a_malformed_file_is_refused_with_its_line(tmp_path, pattern, replacement, message):
    with pytest.raises(Failure, match=re.escape(f"mine.rsp, {message}")):
        read(tmp_path, re.sub(pattern, replacement, TEXT, count=1))


@pytest.mark.parametrize(
    ("count", "field"), [(0, "pk"), (0, "sk"), (0, "ss"), (3, "ss"), (9, "ct")]
)
def test_a_difference_is_named(count, field):
    records = rsp.read(PATH)
    right = records[count].values[field]
    records[count].values[field] = right[:-1] + bytes([right[-1] ^ 1])
    place = f"byte {len(right) - 1} (got {right[-1]:02X}, expected {right[-1] ^ 1:02X})"
    with pytest.raises(
        Failure, match=re.escape(f"record {count} of x: {field} differs at {place}")
    ):
        checks.replay(SABER, records, "x")


def test_a_file_with_no_end_is_refused():
    with pytest.raises(Failure, match="larger than 128 MiB"):
        rsp.read(Path("/dev/zero"))


def replay_text(tmp_path, scheme, text):
    (tmp_path / "mine.rsp").write_text(text)
    records = rsp.read(tmp_path / "mine.rsp", SCHEMES[scheme], SCHEMES[scheme].primitive)
    checks.replay_users_file(Target(find(f"{scheme}/ref"), Build("host")), records, "mine.rsp")


def standard_record(scheme, count):
    text = checks.vectors_path(f"standard/{scheme}.rsp").read_text()
    return re.search(rf"count = {count}\n(.*?)(\n\n|$)", text, re.S)[1] + "\n"


def test_published_spellings_in_a_file_of_one_record(tmp_path):
    ignored = f"seed = {'00' * 48}\n"
    text = standard_record("ml-dsa-44", 2).replace("rnd =", "rng =")
    message = re.search("msg = (.*)", text)[1]
    replay_text(
        tmp_path, "ml-dsa-44", ignored + re.sub("sig = (.*)", rf"sm = \g<1>{message}", text)
    )
    text = standard_record("ml-kem-512", 0)
    for ours, theirs in {"ek": "pk", "dk": "sk", "m": "msg", "c": "ct", "K": "ss"}.items():
        text = text.replace(f"\n{ours} =", f"\n{theirs} =")
    replay_text(tmp_path, "ml-kem-512", ignored + text)


@pytest.mark.parametrize(
    ("scheme", "count", "pattern", "replacement", "message"),
    [
        ("ml-kem-512", 0, "dk = ..", "dk = 00", "dk differs at byte 0"),
        ("ml-kem-512", 0, "K = ..", "K = 00", "K differs at byte 0"),
        ("ml-kem-512", 0, "z = .*", "", "needs both d and z"),
        ("ml-kem-512", 2, "m = .*", "", "it tests nothing"),
        ("ml-kem-512", 2, r"\Z", "refused = 01", "enc_derand succeeded, but must be refused"),
        ("ml-kem-512", 5, "refused = 01", f"K = {'00' * 32}", "enc_derand was refused"),
        ("ml-kem-512", 13, "refused = 01", "", "it tests nothing"),
        ("ml-dsa-44", 2, "rnd = ..", "rnd = 00", "sig differs at byte 0"),
        ("ml-dsa-44", 2, "msg = .*", "", "nothing tests its sig"),
        ("ml-dsa-44", 2, "sig =", "sm =", "its sm is not its signature followed by its msg"),
        ("ml-dsa-44", 3, "refused = 01", "", "verify was refused"),
        ("ml-dsa-44", 8, r"\Z", "refused = 01", "verify succeeded, but must be refused"),
    ],
)
def test_a_wrong_standard_record_is_named(tmp_path, scheme, count, pattern, replacement, message):
    text = re.sub(pattern, replacement, standard_record(scheme, count), count=1)
    with pytest.raises(Failure, match=message) as failure:
        replay_text(tmp_path, scheme, text)
    assert "round-3" not in str(failure.value)


@pytest.mark.parametrize(
    ("scheme", "pattern", "replacement", "name"),
    [
        ("ml-kem-512", "pk = ..", "pk = 00", "Kyber"),
        ("ml-dsa-44", "sk = .{64}", "sk = ", "Dilithium"),
    ],
)
def test_a_file_like_one_of_round_3_gets_a_hint(tmp_path, scheme, pattern, replacement, name):
    text = re.sub(pattern, replacement, checks.vectors_path(f"{scheme}.rsp").read_text(), count=1)
    with pytest.raises(Failure, match=f"round-3 {name}. That is not the standard"):
        replay_text(tmp_path, scheme, text)


def why_it_fails(scheme, **values):
    spellings = {name: name for name in values}
    record = rsp.Record(0, values, spellings=spellings, is_standard=True)
    with pytest.raises(Failure) as failure:
        checks.replay_users_file(Target(find(f"{scheme}/ref"), Build("host")), [record], "a.rsp")
    return str(failure.value)


def test_a_key_of_the_draft_is_named():
    d, seed = bytes(32), hashlib.sha3_512(bytes(32)).digest()[:32]
    assert "draft of FIPS 203" in why_it_fails("ml-kem-512", d=d, z=d, pk=bytes(768) + seed)
    assert "draft" not in why_it_fails("ml-kem-512", d=d, z=d, pk=bytes(800))


@pytest.mark.parametrize(
    ("framed", "ending"),
    [
        (b"text", "raw ML-DSA, the standard's Sign_internal; --rsp runs only pure ML-DSA"),
        (
            bytes.fromhex("01000609608648016503040201") + hashlib.sha256(b"text").digest(),
            "hashed ML-DSA, with SHA2-256; --rsp runs only pure ML-DSA",
        ),
        (b"another text", "verify was refused"),
    ],
    ids=["raw", "hashed", "wrong"],
)
def test_a_signature_of_another_function_is_named(framed, ending):
    model = model_of("ml-dsa-44")
    pk, sk = model.keypair(bytes)
    signature = model._scheme._sign_internal(sk, framed, bytes(32))
    assert why_it_fails("ml-dsa-44", pk=pk, msg=b"text", sig=signature).endswith(ending)
