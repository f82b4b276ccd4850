"""Reads the JSON files of NIST's ACVP, for ML-KEM and ML-DSA."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from anyring.errors import Failure
from anyring.runners.vectors import suites
from anyring.runners.vectors.standards import Case, Expected, Message, Unrunnable
from anyring.runners.vectors.suites import Fields, Suite, Test
from anyring.schemes import SCHEMES, ModuleLattice

KIND = "an ACVP file"
PROMPT, ANSWERS, BOTH = "prompt", "expectedResults", "internalProjection"
VERDICT = "testPassed"
ADVICE = "To answer a prompt, add --response FILE"


def read(path: Path) -> dict[str, Suite]:
    """By our name for the scheme, or else by the file's name for what it tests."""
    found: dict[str, Suite] = defaultdict(Suite)
    for source in _sources(path):
        for test in _tests_with_answers(source):
            suite = found[_subject(test)]
            try:
                suite.cases.append(case_of(test))
            except Unrunnable as reason:
                suite.unrunnable[str(reason)] += 1
    if not found:
        raise Failure(f"{path} holds no test cases")
    return dict(found)


def _subject(test: Test) -> str:
    name = test.word("parameterSet") or test.word("algorithm") or "an unnamed algorithm"
    return name.lower() if isinstance(SCHEMES.get(name.lower()), ModuleLattice) else name


# ---- The files


def _sources(path: Path) -> list[Path]:
    """For each vector set: its prompt if the answers lie beside it, or its internalProjection."""
    if not path.is_dir():
        prompt = _companion(path, ANSWERS, PROMPT)
        if ANSWERS in path.name and path.exists() and not prompt:
            raise Failure(f"{path} holds only answers, and no {PROMPT} file lies beside it")
        return [prompt or path]
    files = suites.json_files(path)
    complete = [each for each in files if BOTH in each.name]
    prompts = [each for each in files if PROMPT in each.name]
    chosen = [each for each in complete if not _has_answered_prompt(each)]
    chosen += [
        e for e in prompts if _companion(e, PROMPT, ANSWERS) or not _companion(e, PROMPT, BOTH)
    ]
    if not chosen:
        raise Failure(f"{path} holds no {PROMPT}.json or {BOTH}.json, plain or gzipped")
    return sorted(chosen)


def _has_answered_prompt(projection: Path) -> bool:
    return bool(_companion(projection, BOTH, PROMPT) and _companion(projection, BOTH, ANSWERS))


def _companion(path: Path, role: str, other_role: str) -> Path | None:
    """The file beside this one whose name has the other role in place of its own."""
    if role not in path.name:
        return None
    plain = path.name.removesuffix(".gz").replace(role, other_role)
    candidates = (path.with_name(plain), path.with_name(f"{plain}.gz"))
    return next(filter(Path.exists, candidates), None)


def vector_sets(path: Path, document: object) -> Sequence[Fields]:
    """As the server sends them, they follow an object with the protocol's version."""
    parts = document if isinstance(document, list) else [document]
    found = [p for p in suites.objects(path, KIND, parts, "its top level") if "testGroups" in p]
    if not found:
        raise Failure(f"{path} is not {KIND}: it has no testGroups")
    if "numberOfTests" in found[0]:
        raise Failure(f"{path} is not {KIND}. If it is one of Wycheproof, use --wycheproof")
    return found


def _tests_with_answers(source: Path) -> Iterator[Test]:
    questions = vector_sets(source, suites.read_json(source))
    if PROMPT not in source.name:
        yield from (test for each in questions for test in suites.tests_of(source, KIND, each))
        return
    other = _companion(source, PROMPT, ANSWERS) or _companion(source, PROMPT, BOTH)
    if not other:
        lack = f"holds only questions, and no {ANSWERS} file lies beside it"
        raise Failure(f"{source} {lack}. {ADVICE}")
    for asked, answered in _paired(questions, vector_sets(other, suites.read_json(other)), other):
        answers = _Answers(other, answered)
        for test in suites.tests_of(source, KIND, asked):
            if answer := answers.to(test):
                own = {**answer.own, **test.own}
                yield replace(test, own=own, shared=test.shared + answer.shared)
            else:
                yield test


def _paired(
    questions: Sequence[Fields], answers: Sequence[Fields], path: Path
) -> Iterator[tuple[Fields, Fields]]:
    """By vsId where that tells the vector sets apart, and otherwise in their order."""
    by_id = {str(each.get("vsId")): each for each in answers}
    ids = [str(each.get("vsId")) for each in questions]
    if len(by_id) == len(answers) and len(set(ids)) == len(ids) and set(ids) <= by_id.keys():
        return zip(questions, (by_id[each] for each in ids), strict=True)
    if len(questions) != len(answers):
        raise Failure(f"{path} answers {len(answers)} vector set(s), not those of its {PROMPT}")
    return zip(questions, answers, strict=True)


class _Answers:
    """Of one vector set. A test is found by its tcId, and if that repeats, by its tgId too."""

    def __init__(self, path: Path, vector_set: Fields) -> None:
        tests = list(suites.tests_of(path, KIND, vector_set))
        self._counts = Counter(test.value("tcId") for test in tests)
        self._tests: dict[tuple[int, int | None], Test] = {}
        for test in tests:
            if self._tests.setdefault(self._key(test), test) is not test:
                raise Failure(f"{path} has two answers to tcId {test.value('tcId')} in one group")

    def _key(self, test: Test) -> tuple[int, int | None]:
        number = test.value("tcId")
        return number, test.shared[0].get("tgId") if self._counts[number] > 1 else None

    def to(self, test: Test) -> Test | None:
        return self._tests.get(self._key(test))


# ---- The cases


def case_of(test: Test, has_answers: bool = True) -> Case:
    """Without answers, each operation is expected to succeed, with outputs of any value."""
    scheme = SCHEMES.get(_subject(test))
    if not isinstance(scheme, ModuleLattice):
        raise Unrunnable(suites.NOT_OURS)
    case = Case(test.name, scheme)

    def outputs(*names: str) -> Expected:
        case.asked = names
        if has_answers and not any(name in test for name in names):
            raise Unrunnable(f"the files give no {names[0]}. {ADVICE}")
        return test.expected(*names) if has_answers else dict.fromkeys(names)

    def passes() -> bool:
        return test.flag(VERDICT) if has_answers else True

    task = (scheme.family, test.word("function") or test.word("mode"))
    if task == ("ml-kem", "keyGen"):
        case.keypair(_kem_seed(test), outputs("ek", "dk"))
    elif task == ("ml-kem", "encapsulation"):
        case.load("pk", test["ek"])
        case.encapsulate(test["m"], outputs("c", "k"))
    elif task == ("ml-kem", "decapsulation"):
        _load_decapsulation_key(case, test)
        case.decapsulate(test["c"], outputs("k"))
    elif task == ("ml-kem", "encapsulationKeyCheck"):
        case.load("pk", test["ek"])
        case.ask("check_pk", {} if passes() else None)
    elif task == ("ml-kem", "decapsulationKeyCheck"):
        _load_decapsulation_key(case, test)
        case.ask("check_sk", {} if passes() else None)
    elif task == ("ml-dsa", "keyGen"):
        case.keypair(test["seed"], outputs("pk", "sk"))
        case.ask("check_sk", {})
    elif task == ("ml-dsa", "sigGen"):
        _load_signing_key(case, test)
        coins = bytes(32) if test.flag("deterministic") else test["rnd"]
        case.sign(_message(test), coins, outputs("signature"))
    elif task == ("ml-dsa", "sigVer"):
        case.load("pk", test["pk"])
        case.verify(_message(test), test["signature"], passes())
    else:
        raise Unrunnable(f'its mode or function, "{task[1]}", is unknown')
    return case


def _kem_seed(test: Test) -> bytes:
    """The specification has one field, and NIST's server two."""
    return test["seed"] if "seed" in test and "d" not in test else test["d"] + test["z"]


def _is_from_seed(test: Test, key: str) -> bool:
    return test.word("keyFormat") == "seed" or (key not in test and "seed" in test)


def _load_decapsulation_key(case: Case, test: Test) -> None:
    if _is_from_seed(test, "dk"):
        case.keypair(_kem_seed(test), {"ek": None, "dk": None})
    else:
        case.load("sk", test["dk"])


def _load_signing_key(case: Case, test: Test) -> None:
    if _is_from_seed(test, "sk"):
        case.keypair(test["seed"], {"pk": None, "sk": None})
    else:
        case.load("sk", test["sk"])


def _message(test: Test) -> Message:
    """Files from before ACVP had an external interface test the internal one."""
    if test.word("signatureInterface") != "external":
        if "externalMu" in test and test.flag("externalMu"):
            return Message(test["mu"], is_mu=True)
        return Message(test["message"], is_framed=True)
    context = test.optional("context") or b""
    if test.word("preHash") != "preHash":
        return Message(test["message"], context)
    return Message.hashed(test["message"], context, test.word("hashAlg"))
