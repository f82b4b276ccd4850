"""What the JSON files of ACVP and of Wycheproof have in common: groups of tests, and a replay."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from anyring.errors import Failure
from anyring.files import MIB, read_limited
from anyring.runners.platforms import Target
from anyring.runners.vectors import kat, standards
from anyring.runners.vectors.standards import Case, Unrunnable

Fields = Mapping[str, Any]
FILE_LIMIT = 64 * MIB  # NIST's largest has about 20
SHOWN_FAILURES = 10
NOT_OURS = "it is not a parameter set of ML-KEM or ML-DSA"


@dataclass
class Suite:
    """The cases of one parameter set. Those that cannot be run are counted, by their reasons."""

    cases: list[Case] = field(default_factory=list)
    unrunnable: Counter[str] = field(default_factory=Counter)
    of_other_lengths: int = 0  # invalid ones, which no array of the functions' sizes can hold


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
    apart = ""
    if suite.of_other_lengths:
        apart = f", and {suite.of_other_lengths} have a length that the functions cannot take"
    if not failures and not unrunnable:
        return f"{passed} passed{apart}"
    lines = [f"{passed} passed, {len(failures)} failed, {unrunnable.total()} not run{apart}"]
    lines += failures[:SHOWN_FAILURES]
    if len(failures) > SHOWN_FAILURES:
        lines.append(f"and {len(failures) - SHOWN_FAILURES} more failures")
    reasons = unrunnable.most_common(SHOWN_FAILURES)
    lines += [f"{count} not run, because {reason}" for reason, count in reasons]
    raise Failure("\n        ".join(lines))


def json_files(folder: Path) -> list[Path]:
    """To any depth. A file that was unpacked beside its original counts once."""
    found = [each for suffix in ("json.gz", "json") for each in folder.rglob(f"*.{suffix}")]
    return sorted({str(each).removesuffix(".gz"): each for each in found}.values())


def read_json(path: Path) -> object:
    data = read_limited(path, FILE_LIMIT, gzipped=path.suffix == ".gz")
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        raise Failure(f"{path} is not JSON: {error}") from None


@dataclass(frozen=True)
class Test:
    """A field is the test's own, or else one of its group or its file. Those are not copied."""

    own: Fields
    shared: tuple[Fields, ...]
    name: str

    def value(self, name: str) -> Any:
        return next((each[name] for each in (self.own, *self.shared) if name in each), None)

    def __contains__(self, name: str) -> bool:
        return self.value(name) is not None

    def __getitem__(self, name: str) -> bytes:
        if (digits := self.value(name)) is None:
            raise Unrunnable(f"the files give no {name}")
        if name not in self.own and isinstance(digits, str) and len(digits) > 2 * kat.MESSAGE_ROOM:
            raise Unrunnable(f"a group's {name} has more than {kat.MESSAGE_ROOM} bytes")
        try:
            return bytes.fromhex(digits)
        except (ValueError, TypeError):
            raise Failure(f"{self.name}: {name} is not a string of hexadecimal digits") from None

    def optional(self, name: str) -> bytes | None:
        return None if self.value(name) is None else self[name]

    def word(self, name: str) -> str:
        """Fit to be printed."""
        value = self.value(name)
        if not isinstance(value, str):
            return "" if value is None else f"({name} is not a string)"
        return value[:60].encode("unicode_escape").decode()

    def expected(self, *names: str) -> dict[str, bytes]:
        return {name: self[name] for name in names}

    def flag(self, name: str) -> bool:
        if not isinstance(value := self.value(name), bool):
            raise Unrunnable(f"the files do not give {name} as true or false")
        return value


def tests_of(path: Path, kind: str, vector_set: Fields) -> Iterator[Test]:
    """`kind` is what the file should be, such as "an ACVP file"."""
    for group in objects(path, kind, vector_set["testGroups"], "testGroups"):
        if not isinstance(group.get("tgId", 0), int):
            raise Failure(f"{path} is not {kind}: a group has no number as its tgId")
        for test in objects(path, kind, group.get("tests"), "the tests of a group"):
            if not isinstance(test.get("tcId"), int):
                raise Failure(f"{path} is not {kind}: a test has no number as its tcId")
            name = f"tcId {test['tcId']} of {path.parent.name}/{path.name}"
            yield Test(test, (group, vector_set), name)


def objects(path: Path, kind: str, value: object, place: str) -> Sequence[Fields]:
    if not isinstance(value, list) or not all(isinstance(each, dict) for each in value):
        raise Failure(f"{path} is not {kind}: {place} should hold objects")
    return value
