"""Answers a prompt of ACVP, as a validation asks: with no expected results at hand."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from anyring.errors import Failure
from anyring.runners.platforms import Target
from anyring.runners.vectors import acvp, kat, standards, suites
from anyring.runners.vectors.standards import Case, Unrunnable, WrongLength
from anyring.runners.vectors.suites import Test

Answer = dict[str, Any]
ECHOED = ("vsId", "algorithm", "mode", "revision", "isSample")  # of a vector set


class Response:
    """Making one refuses a prompt that cannot be answered whole."""

    def __init__(self, prompt: Path) -> None:
        if prompt.is_dir():
            raise Failure(f"a response answers one file, and {prompt} is a folder")
        document = suites.read_json(prompt)
        self.cases: dict[str, list[Case]] = defaultdict(list)  # by scheme
        self.of_other_lengths = 0  # keys that fail their check by their length alone
        self._blanks: dict[str, list[Answer]] = defaultdict(list)  # one for each case
        answered = [self._blank_set(prompt, each) for each in acvp.vector_sets(prompt, document)]
        if not self.cases:
            raise Failure(f"{prompt} holds no test cases")
        self._document: object = answered[0]
        if isinstance(document, list):
            self._document = [*(each for each in document if "testGroups" not in each), *answered]

    def _blank_set(self, prompt: Path, vector_set: suites.Fields) -> Answer:
        groups: dict[int, Answer] = {}  # by the identity of the prompt's
        for test in suites.tests_of(prompt, acvp.KIND, vector_set):
            group = test.shared[0]
            blank = groups.setdefault(id(group), {"tgId": group.get("tgId"), "tests": []})
            blank["tests"].append(self._blank(test))
        echo = {name: vector_set[name] for name in ECHOED if name in vector_set}
        return echo | {"testGroups": list(groups.values())}

    def _blank(self, test: Test) -> Answer:
        blank: Answer = {"tcId": test.value("tcId")}
        try:
            case = acvp.case_of(test, has_answers=False)
        except Unrunnable as reason:
            if isinstance(reason, WrongLength) and test.word("function").endswith("KeyCheck"):
                self.of_other_lengths += 1
                return blank | {acvp.VERDICT: False}
            raise Failure(f"{test.name} cannot be answered, because {reason}") from None
        self.cases[case.scheme.name].append(case)
        self._blanks[case.scheme.name].append(blank)
        return blank

    def text(self, answers: Mapping[str, Sequence[Answer]]) -> str:
        for scheme, blanks in self._blanks.items():
            for blank, answer in zip(blanks, answers[scheme], strict=True):
                blank.update(answer)
        return json.dumps(self._document, indent=2) + "\n"


def answer(target: Target, cases: Sequence[Case]) -> list[Answer]:
    found = []
    for case, replies in standards.replies(target, cases):
        try:
            found.append(_answer(case, replies))
        except Unrunnable as reason:
            raise Failure(f"{case.name} cannot be answered, because {reason}") from None
    return found


def _answer(case: Case, replies: Sequence[kat.Reply]) -> Answer:
    found: Answer = {}
    for step, reply in zip(case.steps, replies, strict=True):
        if step.is_optional:
            continue
        problem = step.problem(reply)
        if step.request.startswith("verify") or (not found and step.request.startswith("check")):
            found = {acvp.VERDICT: not reply.refused}
        elif problem:
            raise Unrunnable(problem)
        else:
            values = zip(step.expected or (), reply.values, strict=True)
            for name, value in ((n, v.hex().upper()) for n, v in values if n in case.asked):
                if found.setdefault(name, value) != value:
                    raise Unrunnable(f"two functions disagree on {name}")
    return found
