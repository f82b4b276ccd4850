"""Reading .rsp files, and naming what differs."""

import re

import pytest

from anyring.errors import Failure
from anyring.runners import checks, nist, rsp
from anyring.runners.build import Build
from anyring.runners.implementations import find
from anyring.runners.platforms import Target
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
