"""What test.py and testvectors.py check. Each function returns, or raises a Failure."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from anyring import backends, workspace
from anyring.errors import Failure
from anyring.platforms import HOST
from anyring.runners import implementations
from anyring.runners.platforms import Target
from anyring.runners.vectors import kat, nist, rsp, rsp_cases, standards
from anyring.runners.vectors.rsp import Record
from anyring.schemes import SCHEMES, ModuleLattice, Scheme

VERDICTS = 30
# What each request is answered with. A name's first word is the field that it must equal.
REPLIES = {
    "keypair": ("pk", "sk"),
    "enc": ("ct", "ss"),
    "dec": ("ss from decapsulation",),
    "sign": ("sm",),
    "open": ("msg from opening",),
}
TEST_VECTORS = {
    "crypto_kem": ("pk", "sk", "ct", "ss", "ss") * 2,
    "crypto_sign": ("pk", "sk", "sm") * 12,
}


def vectors_path(name: str) -> Path:
    return workspace.root() / "test/vectors" / name


def digests(scheme: str) -> dict[str, str]:
    return dict(json.loads(vectors_path("digests.json").read_text())[scheme])


def functional(target: Target) -> None:
    passed = sum(line.startswith("OK") for line in target.run("test").lines)
    if passed != VERDICTS:
        raise Failure(f"the test program passed {passed} checks, not {VERDICTS}")


def official_inputs(primitive: str) -> list[Record]:
    if primitive == "crypto_sign":
        inputs = [{"seed": seed, "msg": message} for seed, message in nist.official_messages()]
    else:
        inputs = [{"seed": seed} for seed in nist.official_seeds()]
    return [Record(count, values) for count, values in enumerate(inputs)]


def known_answers(target: Target) -> None:
    """All 100 records of NIST's file, by their digest."""
    seeds = official_inputs(target.implementation.primitive)
    expected = digests(target.implementation.scheme)["nist"]
    answers = answer(target, seeds)
    if _digest_of(answers) == expected:
        _compare(answers, answers, "NIST's file")  # that leaves the third operation to be checked
        return
    # If the portable code has the right digest, it shows which record is wrong.
    portable = answer(reference(target), seeds)
    if _digest_of(portable) == expected:
        _compare(answers, portable, "NIST's file")
    raise Failure(f"the 100 known answers have the SHA-256 {_digest_of(answers)}, not {expected}")


def replay(target: Target, records: Sequence[Record], source: str) -> None:
    if of_nist := [record for record in records if not record.is_standard]:
        _compare(answer(target, of_nist), of_nist, source)
    cases = []
    for record in (record for record in records if record.is_standard):
        try:
            cases.append(rsp_cases.case_of(record, SCHEMES[target.implementation.scheme]))
        except standards.Unrunnable as reason:
            raise Failure(f"record {record.count} of {source} cannot be run: {reason}") from None
    for case, problem in standards.outcomes(target, cases):
        if problem:
            raise Failure(f"{case.name} of {source}: {problem}")


def replay_users_file(target: Target, records: Sequence[Record], source: str) -> None:
    """A file of an earlier version, or of another function, is wrong from its first record on."""
    try:
        replay(target, records, source)
    except Failure as failure:
        first, scheme = records[0], SCHEMES.get(target.implementation.scheme)
        if not scheme or not re.match(rf"record {first.count}\b", str(failure)):
            raise
        hint = _other_function(target, first, scheme)
        if not hint and not first.is_standard:
            hint = rsp.round_3_hint(scheme)
        raise Failure(f"{failure}{hint}") from None


def _other_function(target: Target, record: Record, scheme: Scheme) -> str:
    if rsp_cases.has_draft_key(record):
        return f". Like CCTV's, {rsp.DRAFT_KEYS}. Without d and z, the rest can be replayed"
    with suppress(standards.Unrunnable):
        readings = (
            list(rsp_cases.other_readings(record, scheme)) if scheme.family == "ml-dsa" else []
        )
        for case, problem in standards.outcomes(target, readings):
            if not problem:
                return f". Its signature is one of {case.name}; --rsp runs only pure ML-DSA"
    return ""


def edge_cases(target: Target) -> None:
    """The second file needs the standards' whole interface, which other people's code lacks."""
    each = target.implementation
    paths = [vectors_path(f"{each.scheme}.rsp")]
    if each.is_own and isinstance(SCHEMES[each.scheme], ModuleLattice):
        paths.append(vectors_path(f"standard/{each.scheme}.rsp"))
    for path in paths:
        replay(target, rsp.read(path, SCHEMES[each.scheme], each.primitive), path.name)


def testvectors(target: Target) -> None:
    """The output of pqm4's program of that name is the portable code's, and the models'."""
    got, expected = (each.run("testvectors").lines for each in (target, reference(target)))
    names = TEST_VECTORS[target.implementation.primitive]
    if len(got) != len(names):
        raise Failure(f"the testvectors program printed {len(got)} lines, not {len(names)}")
    for name, ours, theirs in zip(names, got, expected, strict=True):
        if problem := kat.difference(kat.from_hex(ours), kat.from_hex(theirs)):
            raise Failure(f"{name} {problem}")
    printed = hashlib.sha256("".join(f"{line}\n" for line in got).encode()).hexdigest()
    if printed != (stored := digests(target.implementation.scheme)["testvectors"]):
        raise Failure(f"the test vectors have the SHA-256 {printed}, not {stored}")


def reference(target: Target) -> Target:
    portable = implementations.find(f"{target.implementation.scheme}/{backends.REFERENCE}")
    return replace(target.on(HOST.name), implementation=portable)


def answer(target: Target, records: Sequence[Record]) -> list[Record]:
    """What the target computes from each record's inputs. A seed alone asks for everything."""
    plans = [_plan(record.values) for record in records]
    requests = [
        step if step in REPLIES else kat.loading(step, record.values[step])
        for record, plan in zip(records, plans, strict=True)
        for step in plan
    ]
    replies = iter(kat.ask(target, requests))
    answers = []
    for record, plan in zip(records, plans, strict=True):
        values = dict(record.values)
        for step in plan:
            reply, names = next(replies), REPLIES.get(step, ())
            if reply.refused or len(reply.values) != len(names):
                problem = "was refused" if reply.refused else "got a garbled reply"
                raise Failure(f'record {record.count}: the request "{step}" {problem}')
            values.update(zip(names, reply.values, strict=True))
        answers.append(Record(record.count, values))
    return answers


def _plan(values: dict[str, bytes]) -> tuple[str, ...]:
    if "msg" in values:
        return (
            ("seed", "msg", "keypair", "sign", "open") if "seed" in values else ("pk", "sm", "open")
        )
    if "seed" not in values:
        return ("sk", "ct", "dec")
    if "pk" in values and "sk" not in values:
        return ("seed", "pk", "enc")
    return ("seed", "keypair", "enc", "dec")


def _compare(answers: Sequence[Record], records: Sequence[Record], source: str) -> None:
    for got, record in zip(answers, records, strict=True):
        for name, value in got.values.items():
            field, _, source_of_it = name.partition(" ")
            if problem := kat.difference(value, record.values[field]):
                note = f", {source_of_it}" if source_of_it else ""
                raise Failure(f"record {record.count} of {source}: {field} {problem}{note}")


def _digest_of(records: Sequence[Record]) -> str:
    return hashlib.sha256("".join(map(str, records)).encode()).hexdigest()


def interoperate(target: Target, peer: Target) -> None:
    """Each side recovers the other's secrets, or opens the other's signed messages."""
    seeds = nist.official_seeds(20)
    for owner, sender in ((target, peer), (peer, target)):
        if target.implementation.primitive == "crypto_sign":
            signed = answer(sender, official_inputs("crypto_sign")[:10])
            public = [
                Record(r.count, {n: r.values[n] for n in ("pk", "msg", "sm")}) for r in signed
            ]
            replay(owner, public, f"what {sender} signed")
            continue
        keys = [r.values for r in answer(owner, [Record(0, {"seed": seed}) for seed in seeds[:10]])]
        requests = zip(seeds[10:], keys, strict=True)
        sent = answer(sender, [Record(0, {"seed": seed, "pk": k["pk"]}) for seed, k in requests])
        received = [
            Record(count, {"sk": key["sk"], "ct": each.values["ct"], "ss": each.values["ss"]})
            for count, (key, each) in enumerate(zip(keys, sent, strict=True))
        ]
        replay(owner, received, f"what {sender} sent")
