"""What test.py and testvectors.py check. Each function returns, or raises a Failure."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from anyring import workspace
from anyring.errors import Failure
from anyring.runners import implementations, nist, rsp
from anyring.runners.platforms import Target
from anyring.runners.rsp import Record
from anyring.schemes import SCHEMES

VERDICTS = 30
DECAPSULATED = "ss from decapsulation"
REPLIES = {"keypair": ("pk", "sk"), "enc": ("ct", "ss"), "dec": (DECAPSULATED,)}


def vectors_path(name: str) -> Path:
    return workspace.root() / "test/vectors" / name


def digest(scheme: str, kind: str) -> str:
    return str(json.loads(vectors_path("digests.json").read_text())[scheme][kind])


def functional(target: Target) -> None:
    passed = sum(line.startswith("OK") for line in target.run("test").lines)
    if passed != VERDICTS:
        raise Failure(f"the test program passed {passed} checks, not {VERDICTS}")


def known_answers(target: Target) -> None:
    """All 100 records of NIST's file, by their digest."""
    seeds = [Record(count, {"seed": seed}) for count, seed in enumerate(nist.official_seeds())]
    expected = digest(target.implementation.scheme, "nist")
    answers = answer(target, seeds)
    if _digest_of(answers) == expected:
        _compare(answers, answers, "NIST's file")  # that leaves decapsulation to be checked
        return
    # If the portable code has the right digest, it shows which record is wrong.
    portable = answer(reference(target), seeds)
    if _digest_of(portable) == expected:
        _compare(answers, portable, "NIST's file")
    raise Failure(f"the 100 known answers have the SHA-256 {_digest_of(answers)}, not {expected}")


def replay(target: Target, records: Sequence[Record], source: str) -> None:
    _compare(answer(target, records), records, source)


def edge_cases(target: Target) -> None:
    path = vectors_path(f"{target.implementation.scheme}.rsp")
    replay(target, rsp.read(path, SCHEMES[target.implementation.scheme]), path.name)


def testvectors(target: Target) -> None:
    """The output of pqm4's program of that name is the portable code's, and the models'."""
    got, expected = (each.run("testvectors").lines for each in (target, reference(target)))
    names = ("pk", "sk", "ct", "ss", DECAPSULATED) * 2
    if len(got) != len(names):
        raise Failure(f"the testvectors program printed {len(got)} lines, not {len(names)}")
    for name, ours, theirs in zip(names, got, expected, strict=True):
        if problem := difference(_from_hex(ours), _from_hex(theirs)):
            raise Failure(f"{name} {problem}")
    printed = hashlib.sha256("".join(f"{line}\n" for line in got).encode()).hexdigest()
    if printed != (stored := digest(target.implementation.scheme, "testvectors")):
        raise Failure(f"the test vectors have the SHA-256 {printed}, not {stored}")


def reference(target: Target) -> Target:
    portable = implementations.find(f"{target.implementation.scheme}/ref")
    return replace(target.on("host"), implementation=portable)


def answer(target: Target, records: Sequence[Record]) -> list[Record]:
    """What the target computes from each record's inputs. A seed alone asks for everything."""
    plans = [_plan(record.values) for record in records]
    requests = [
        f"{step}\n" if step in REPLIES else f"{step} {record.values[step].hex()}\n"
        for record, plan in zip(records, plans, strict=True)
        for step in plan
    ]
    lines = target.run("kat", [request.encode() for request in (*requests, "end\n")]).lines
    replies = [line for line in lines if line != "+"]
    fields = [[name for step in plan for name in REPLIES.get(step, ())] for plan in plans]
    if len(replies) != sum(map(len, fields)):
        raise Failure(f"the kat program gave {len(replies)} replies, not {sum(map(len, fields))}")
    values = map(_from_hex, replies)
    return [
        Record(record.count, record.values | {name: next(values) for name in names})
        for record, names in zip(records, fields, strict=True)
    ]


def difference(got: bytes, expected: bytes) -> str:
    if len(got) != len(expected):
        return f"has {len(got)} bytes, expected {len(expected)}"
    for index, (ours, theirs) in enumerate(zip(got, expected, strict=True)):
        if ours != theirs:
            return f"differs at byte {index} (got {ours:02X}, expected {theirs:02X})"
    return ""


def _plan(values: dict[str, bytes]) -> tuple[str, ...]:
    if "seed" not in values:
        return ("sk", "ct", "dec")
    if "pk" in values and "sk" not in values:
        return ("seed", "pk", "enc")
    return ("seed", "keypair", "enc", "dec")


def _compare(answers: Sequence[Record], records: Sequence[Record], source: str) -> None:
    for got, record in zip(answers, records, strict=True):
        for name, value in got.values.items():
            if problem := difference(value, record.values["ss" if name == DECAPSULATED else name]):
                field, note = ("ss", ", in decapsulation") if name == DECAPSULATED else (name, "")
                raise Failure(f"record {record.count} of {source}: {field} {problem}{note}")


def _digest_of(records: Sequence[Record]) -> str:
    return hashlib.sha256("".join(map(str, records)).encode()).hexdigest()


def _from_hex(line: str) -> bytes:
    try:
        return bytes.fromhex(line)
    except ValueError:
        raise Failure(f"expected hexadecimal, but the program printed {line[:60]!r}") from None


def interoperate(target: Target, peer: Target) -> None:
    """Each side makes keys that the other encapsulates to, and then recovers the other's secret."""
    seeds = nist.official_seeds(20)
    for owner, sender in ((target, peer), (peer, target)):
        keys = [r.values for r in answer(owner, [Record(0, {"seed": seed}) for seed in seeds[:10]])]
        requests = zip(seeds[10:], keys, strict=True)
        sent = answer(sender, [Record(0, {"seed": seed, "pk": k["pk"]}) for seed, k in requests])
        received = [
            Record(count, {"sk": key["sk"], "ct": each.values["ct"], "ss": each.values["ss"]})
            for count, (key, each) in enumerate(zip(keys, sent, strict=True))
        ]
        replay(owner, received, f"what {sender} sent")
