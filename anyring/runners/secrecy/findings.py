"""Checks one implementation, and turns what was observed into findings that name source lines."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from anyring import workspace
from anyring.errors import Failure
from anyring.runners.build import Build
from anyring.runners.foreign_hashing import common_folder
from anyring.runners.platforms import Target
from anyring.runners.secrecy import leftovers
from anyring.runners.secrecy.allowances import Allowances, resolve
from anyring.runners.secrecy.exchange import DRIVER, Exchange
from anyring.runners.secrecy.observer import (
    CONVENTION,
    PROBLEMS,
    SECRET_RESULT,
    Observation,
    Observer,
)
from anyring.simulator.image import Image, Place
from anyring.simulator.taint_moves import Leak

# The only functions that may index RAM with secrets. docs/security.md gives the reasons.
AES_INDEXING = ("aes_expand_key", "aes_encrypt_counters", "aes_table_counters")
LAC_INDEXING = ("accept_draws", "short_from_draws", "positions_from_draws", "short_from_positions")
MAY_INDEX_RAM = re.compile(
    rf"anyring_m4_({'|'.join(AES_INDEXING)})|anyring_lac\d+v3a_m4[a-z]*_({'|'.join(LAC_INDEXING)})"
)
LEFTOVERS = "--allow-leftovers"


@dataclass
class Finding:
    """All that is wrong with one line of the user's, or else one problem that has no line."""

    places: list[Place]  # the line, and then the callers that first led there
    problems: dict[str, dict[str, None]] = field(default_factory=dict)  # with their operations
    within: dict[str, None] = field(default_factory=dict)  # the library functions that it calls
    registers: dict[str, dict[str, None]] = field(default_factory=dict)  # that a problem ends with
    note: str = ""

    def __str__(self) -> str:
        lines = [
            ": ".join(filter(None, [", ".join(operations), problem]))
            + ", ".join(self.registers.get(problem, ()))
            for problem, operations in self.problems.items()
        ]
        lines += [f"    in {place}" for place in self.places[:1]]
        lines += [f"    called from {place}" for place in self.places[1:]]
        if self.within:
            lines.append(f"    that line leaks within {', '.join(self.within)}")
        return "\n".join([*lines, *([f"    {self.note}"] if self.note else [])])


@dataclass
class Verdict:
    findings: list[Finding] = field(default_factory=list)
    excused: Counter[str] = field(default_factory=Counter)  # findings, by what let them pass
    excused_leftovers: int = 0
    known: set[str] = field(default_factory=set)  # the allowances that the binary has a place for


@dataclass(frozen=True)
class Sight:
    """An observation, with its places from the innermost outwards."""

    observation: Observation
    library: list[Place]  # those before the first that is the user's
    users: list[Place]

    @property
    def key(self) -> object:
        return self.users[0] if self.users else (self.observation.problem, self.observation.note)

    @property
    def culprits(self) -> list[Place]:
        """The compiler's helpers, such as that for a division, count as their caller's own code."""
        is_called = self.library and not self.library[-1].function.startswith("__")
        return self.library if is_called else [*self.library, *self.users[:1]]


def check(
    target: Target, allowances: Allowances | None = None, ciphertext: bytes | None = None
) -> Verdict:
    """Each iteration is two exchanges, because code may take another path at odd addresses."""
    allowances = allowances or Allowances()
    exchange = Exchange(target, allowances, ciphertext)
    offsets = [0] if allowances.aligned_buffers else [0, 1]

    def run() -> None:
        for seed, offset in enumerate(offsets * target.build.iterations):
            exchange.run(seed, offset)

    return judge(exchange.observer, run, allowances, target.build, target.implementation.is_own)


def judge(
    observer: Observer, run: Callable[[], None], allowances: Allowances, build: Build, is_own: bool
) -> Verdict:
    ending = []
    try:
        run()
    except Failure as failure:
        ending = [Finding([], {str(failure): {"the run stopped": None}})]
    sights = _locate(observer.image, list(observer.observations), _library_folders(build, is_own))
    names = {function.name for function in observer.image.functions}
    names |= {place.function for each in sights for place in [*each.library, *each.users]}
    alone = resolve(allowances.functions, names)
    with_callees = resolve(allowances.with_callees, names)
    verdict = Verdict(known={*alone, *with_callees})
    may_index = "-DANYRING_CACHED_SRAM" not in build.all_flags

    def excuse(sight: Sight) -> str:
        problem, places = sight.observation.problem, [*sight.library, *sight.users]
        if problem in leftovers.KINDS:
            return LEFTOVERS if allowances.leftovers else ""
        if not (problem in (*PROBLEMS.values(), SECRET_RESULT) or problem.startswith(CONVENTION)):
            return ""
        for line in allowances.lines:
            if any(map(line.holds, [*sight.library, *sight.users[:1]])):
                verdict.known.add(str(line))
                return str(line)
        found = [each.function for each in sight.culprits if each.function in alone.values()]
        found += [each.function for each in places if each.function in with_callees.values()]
        if may_index and problem == PROBLEMS[Leak.RAM_ADDRESS]:
            owner = observer.image.function_at(sight.observation.addresses[0])
            found += [owner] if MAY_INDEX_RAM.fullmatch(owner) else []
        return found[0] if found else ""

    by_excuse: dict[str, list[Sight]] = defaultdict(list)
    for sight in sights:
        by_excuse[excuse(sight)].append(sight)
    verdict.findings = _group(by_excuse.pop("", [])) + ending
    verdict.excused_leftovers = len(_group(by_excuse.pop(LEFTOVERS, [])))
    verdict.excused.update({name: len(_group(group)) for name, group in by_excuse.items()})
    return verdict


def _library_folders(build: Build, is_own: bool) -> list[Path]:
    """What other people's code is linked with, and cannot mend."""
    folders = [workspace.root() / "common", workspace.root() / "hal"]
    return [] if is_own else folders + ([common_folder(build.common)] if build.common else [])


def _locate(image: Image, observed: Sequence[Observation], library: list[Path]) -> list[Sight]:
    located = image.places(address for each in observed for address in each.addresses)

    @cache
    def is_users(place: Place) -> bool:
        if place.is_in_toolchain or not place.file:
            return False
        return not any(map(Path(place.file).is_relative_to, library))

    sights = []
    for each in observed:
        places = [place for address in each.addresses for place in located[address]]
        places = [place for place in places if not _is_in_driver(place)]
        first = next((index for index, place in enumerate(places) if is_users(place)), 0)
        sights.append(Sight(each, places[:first], places[first:]))
    return sights


def _is_in_driver(place: Place) -> bool:
    return place.function.startswith("driver_") and Path(place.file).name in ("", DRIVER.name)


def _group(sights: Iterable[Sight]) -> list[Finding]:
    """Leaks come before leftovers. Of these, an operation's first run stands for all its runs."""
    found: dict[object, Finding] = {}
    seen = set()
    for sight in sorted(sights, key=lambda each: each.observation.problem in leftovers.KINDS):
        each = sight.observation
        if each.note and (each.operation, each.problem) in seen:
            continue
        seen.add((each.operation, each.problem))
        finding = found.setdefault(sight.key, Finding(sight.users, note=each.note))
        finding.problems.setdefault(each.problem, {})[each.operation] = None
        finding.registers.setdefault(each.problem, {}).update(dict.fromkeys(each.registers))
        finding.within |= dict.fromkeys(place.function for place in sight.library[-1:])
    return list(found.values())
