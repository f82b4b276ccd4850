"""Reads and replays the JSON files of NIST's ACVP, for ML-KEM and ML-DSA."""

from __future__ import annotations

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from anyring.errors import Failure
from anyring.files import MIB, read_limited
from anyring.runners import standards
from anyring.runners.platforms import Target
from anyring.runners.standards import Case, Message, Unrunnable
from anyring.schemes import SCHEMES, ModuleLattice

Fields = dict[str, Any]  # of one test, its group and its file together
FILE_LIMIT = 64 * MIB  # NIST's largest has about 20
PROMPT, ANSWERS, BOTH = "prompt", "expectedResults", "internalProjection"
HASHES = {  # by ACVP's name: hashlib's, and the length of a SHAKE's digest
    **{f"SHA2-{n}": (f"sha{n}", ()) for n in (224, 256, 384, 512)},
    **{f"SHA2-512/{n}": (f"sha512_{n}", ()) for n in (224, 256)},
    **{f"SHA3-{n}": (f"sha3_{n}", ()) for n in (224, 256, 384, 512)},
    **{f"SHAKE-{n}": (f"shake_{n}", (n // 4,)) for n in (128, 256)},
}
SHOWN_FAILURES = 10


@dataclass
class Suite:
    """The cases of one parameter set. Those that cannot be run are counted, by their reasons."""

    cases: list[Case] = field(default_factory=list)
    unrunnable: Counter[str] = field(default_factory=Counter)


def read(path: Path) -> dict[str, Suite]:
    """By our name for the scheme, or else by the file's name for what it tests."""
    suites: dict[str, Suite] = defaultdict(Suite)
    for source in _sources(path):
        for fields in _tests_with_answers(source):
            name = str(
                fields.get("parameterSet") or fields.get("algorithm", "an unnamed algorithm")
            )
            scheme = SCHEMES.get(name.lower())
            if not isinstance(scheme, ModuleLattice):
                suites[name].unrunnable["it is not a parameter set of ML-KEM or ML-DSA"] += 1
                continue
            case = Case(f"tcId {fields['tcId']} of {source.parent.name}/{source.name}", scheme)
            try:
                _add_steps(case, _Test(fields, case.name))
                suites[scheme.name].cases.append(case)
            except Unrunnable as reason:
                suites[scheme.name].unrunnable[str(reason)] += 1
    if not suites:
        raise Failure(f"{path} holds no test cases")
    return dict(suites)


def replay(target: Target, suite: Suite) -> str:
    """Says how many passed. Fails unless every case did."""
    passed, failures, unrunnable = 0, [], Counter(suite.unrunnable)
    for case, outcome in standards.outcomes(target, suite.cases):
        if isinstance(outcome, Unrunnable):
            unrunnable[str(outcome)] += 1
        elif outcome:
            failures.append(f"{case.name}: {outcome}")
        else:
            passed += 1
    if not failures and not unrunnable:
        return f"{passed} passed"
    lines = [f"{passed} passed, {len(failures)} failed, {unrunnable.total()} not run"]
    lines += failures[:SHOWN_FAILURES]
    if len(failures) > SHOWN_FAILURES:
        lines.append(f"and {len(failures) - SHOWN_FAILURES} more failures")
    lines += [f"{count} not run, because {reason}" for reason, count in unrunnable.items()]
    raise Failure("\n        ".join(lines))


# ---- The files


def _sources(path: Path) -> list[Path]:
    """For each vector set: its prompt if the answers lie beside it, or its internalProjection."""
    if not path.is_dir():
        prompt = _companion(path, ANSWERS, PROMPT)
        if ANSWERS in path.name and path.exists() and not prompt:
            raise Failure(f"{path} holds only answers, and no {PROMPT} file lies beside it")
        return [prompt or path]
    files = sorted(each for suffix in ("json", "json.gz") for each in path.rglob(f"*.{suffix}"))
    complete = [each for each in files if BOTH in each.name]
    prompts = [each for each in files if PROMPT in each.name]
    chosen = [each for each in complete if not _has_answered_prompt(each)]
    chosen += [
        e for e in prompts if _companion(e, PROMPT, ANSWERS) or not _companion(e, PROMPT, BOTH)
    ]
    if not chosen:
        raise Failure(f"{path} holds no {PROMPT}.json or {BOTH}.json, plain or gzipped")
    # A file that was unpacked beside its original counts once.
    return sorted({str(each).removesuffix(".gz"): each for each in reversed(chosen)}.values())


def _has_answered_prompt(projection: Path) -> bool:
    return bool(_companion(projection, BOTH, PROMPT) and _companion(projection, BOTH, ANSWERS))


def _companion(path: Path, role: str, other_role: str) -> Path | None:
    """The file beside this one whose name has the other role in place of its own."""
    if role not in path.name:
        return None
    plain = path.name.removesuffix(".gz").replace(role, other_role)
    candidates = (path.with_name(plain), path.with_name(f"{plain}.gz"))
    return next(filter(Path.exists, candidates), None)


def _tests_with_answers(source: Path) -> Iterator[Fields]:
    questions, answers = list(_tests(source)), {}
    if PROMPT in source.name:
        other = _companion(source, PROMPT, ANSWERS) or _companion(source, PROMPT, BOTH)
        if not other:
            raise Failure(f"{source} holds only questions, and no {ANSWERS} file lies beside it")
        answers = {fields["tcId"]: fields for fields in _tests(other)}
    for fields in questions:
        yield answers.get(fields["tcId"], {}) | fields


def _tests(path: Path) -> Iterator[Fields]:
    data = read_limited(path, FILE_LIMIT, gzipped=path.suffix == ".gz")
    try:
        document = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise Failure(f"{path} is not JSON: {error}") from None
    # As the server sends it, a vector set follows an object with the protocol's version.
    parts = _objects(path, document if isinstance(document, list) else [document], "its top level")
    vector_sets = [part for part in parts if "testGroups" in part]
    if not vector_sets:
        raise Failure(f"{path} is not an ACVP file: it has no testGroups")
    for vector_set in vector_sets:
        for group in _objects(path, vector_set["testGroups"], "testGroups"):
            for test in _objects(path, group.get("tests"), "the tests of a group"):
                if not isinstance(test.get("tcId"), int):
                    raise Failure(f"{path} is not an ACVP file: a test has no number as its tcId")
                yield vector_set | group | test


def _objects(path: Path, value: object, place: str) -> Sequence[Fields]:
    if not isinstance(value, list) or not all(isinstance(each, dict) for each in value):
        raise Failure(f"{path} is not an ACVP file: {place} should hold objects")
    return value


# ---- The cases


@dataclass(frozen=True)
class _Test:
    fields: Fields
    name: str

    def __contains__(self, name: str) -> bool:
        return name in self.fields

    def __getitem__(self, name: str) -> bytes:
        if name not in self.fields:
            raise Unrunnable(f"the files give no {name}")
        try:
            return bytes.fromhex(self.fields[name])
        except (ValueError, TypeError):
            raise Failure(f"{self.name}: {name} is not a string of hexadecimal digits") from None

    def word(self, name: str) -> str:
        return str(self.fields.get(name, ""))

    def expected(self, *names: str) -> dict[str, bytes]:
        return {name: self[name] for name in names}

    def flag(self, name: str) -> bool:
        if not isinstance(value := self.fields.get(name), bool):
            raise Unrunnable(f"the files do not give {name} as true or false")
        return value


def _add_steps(case: Case, test: _Test) -> None:
    task = (case.scheme.family, test.word("function") or test.word("mode"))
    if task == ("ml-kem", "keyGen"):
        case.keypair(test["d"] + test["z"], test.expected("ek", "dk"))
    elif task == ("ml-kem", "encapsulation"):
        case.load("pk", test["ek"])
        case.encapsulate(test["m"], test.expected("c", "k"))
    elif task == ("ml-kem", "decapsulation"):
        _load_decapsulation_key(case, test)
        case.decapsulate(test["c"], test.expected("k"))
    elif task == ("ml-kem", "encapsulationKeyCheck"):
        case.load("pk", test["ek"])
        case.ask("check_pk", {} if test.flag("testPassed") else None)
    elif task == ("ml-kem", "decapsulationKeyCheck"):
        _load_decapsulation_key(case, test)
        case.ask("check_sk", {} if test.flag("testPassed") else None)
    elif task == ("ml-dsa", "keyGen"):
        case.keypair(test["seed"], test.expected("pk", "sk"))
        case.ask("check_sk", {})
    elif task == ("ml-dsa", "sigGen"):
        _add_signing(case, test)
    elif task == ("ml-dsa", "sigVer"):
        case.load("pk", test["pk"])
        case.verify(_message(test), test["signature"], test.flag("testPassed"))
    else:
        raise Unrunnable(f'its mode or function, "{task[1]}", is unknown')


def _load_decapsulation_key(case: Case, test: _Test) -> None:
    if test.word("keyFormat") == "seed":
        case.keypair(test["d"] + test["z"], {"ek": None, "dk": None})
    else:
        case.load("sk", test["dk"])


def _add_signing(case: Case, test: _Test) -> None:
    if test.word("keyFormat") == "seed":
        case.keypair(test["seed"], {"pk": None, "sk": None})
    else:
        case.load("sk", test["sk"])
    coins = bytes(32) if test.flag("deterministic") else test["rnd"]
    case.sign(_message(test), coins, test.expected("signature"))


def _message(test: _Test) -> Message:
    """Files from before ACVP had an external interface test the internal one."""
    if test.word("signatureInterface") != "external":
        if "externalMu" in test and test.flag("externalMu"):
            return Message(test["mu"], is_mu=True)
        return Message(test["message"], is_framed=True)
    context = test["context"] if test.word("context") else b""
    if test.word("preHash") != "preHash":
        return Message(test["message"], context)
    if (name := test.word("hashAlg")) not in HASHES:
        raise Unrunnable(f'its hash, "{name}", is unknown')
    algorithm, length = HASHES[name]
    return Message(hashlib.new(algorithm, test["message"]).digest(*length), context, name)
