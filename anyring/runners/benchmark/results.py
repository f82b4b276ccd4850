"""Stored results, and the published records that they are compared with."""

from __future__ import annotations

import csv
import json
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from anyring import backends, platforms, processes, workspace
from anyring.errors import Failure
from anyring.files import read_limited
from anyring.runners import host
from anyring.runners.benchmark import peers, shape
from anyring.runners.benchmark.entries import Entry, figures, signing
from anyring.runners.build import Build
from anyring.runners.implementations import Implementation
from anyring.schemes import SCHEMES

FORMAT = 1
HASHING_SETUP = "hashing and AES"
MOST_BYTES = 16 << 20  # every implementation here takes some 200 KB


@dataclass(frozen=True)
class Rival:
    """Someone else's figures for the three operations."""

    source: str
    cycles: list[int]
    method: str = ""  # "published", from real hardware, or "modelled" by our rules
    stack: int | None = None
    flash: int | None = None
    origin: str = ""  # whose code it is, and its commit


def scheme_of(name: str) -> str:
    return name.partition("/")[0]


@dataclass
class Results:
    platform: str
    setup: dict[str, str]  # the compiler, its flags and so on
    entries: dict[str, Entry] = field(default_factory=dict)  # by scheme/implementation

    @classmethod
    def empty(cls, build: Build) -> Results:
        version = processes.output_of([build.compiler_name, "--version"])
        flags = [{"speed": "-O3", "size": "-Os", "debug": "-O0"}[build.opt]]
        if build.lto:
            flags.append("-flto")
        setup = {
            "compiler": version.splitlines()[0],
            "flags": " ".join([*flags, *build.all_flags]),
            HASHING_SETUP: "another tree's (--common)" if build.common else "anyring's",
        }
        if build.is_for(platforms.HOST):
            setup["CPU"] = host.cpu_name()
        if build.is_for(platforms.AARCH64):
            version = processes.output_of(["llvm-mca", "--version"])
            setup["model"] = next(
                line for line in version.splitlines() if "version" in line
            ).strip()
        return cls(build.platform, setup)

    @classmethod
    def read(cls, path: Path) -> Results:
        stored = read_json(path)
        try:
            checked = shape.checked(stored)
        except Failure as problem:
            raise Failure(f"{path} does not hold benchmark results: {problem}") from None
        return cls(checked.platform, checked.setup, checked.entries)

    def as_json(self) -> str:
        return as_json(asdict(self) | {"entries": dict(self.rows())})

    @property
    def taken_on(self) -> platforms.Platform:
        return platforms.named(self.platform)

    @property
    def unit(self) -> str:
        return self.taken_on.unit

    @property
    def processor(self) -> str:
        return self.taken_on.processor.title or self.setup.get("CPU", "the host")

    @property
    def has_cycles(self) -> bool:
        """And not ticks, which compare with no record."""
        return self.unit.endswith("cycles")

    @property
    def has_m4_cycles(self) -> bool:
        return self.has_cycles and self.taken_on.processor == platforms.CORTEX_M4

    def rows(self, having: str = "primitive", primitive: str = "") -> list[tuple[str, Entry]]:
        """The entries that have this part, in the order of the table of parameter sets."""
        places = {scheme: place for place, scheme in enumerate(SCHEMES)}
        names = sorted(self.entries, key=lambda n: (places.get(scheme_of(n), len(places)), n))
        rows = ((name, self.entries[name]) for name in names)
        return [(n, e) for n, e in rows if having in e and primitive in ("", e["primitive"])]

    def add(self, implementation: Implementation, parts: Entry) -> None:
        entry = self.entries.setdefault(str(implementation), {})
        entry.update(primitive=implementation.primitive, **parts)

    def merge(self, fresh: Results) -> None:
        """A signer stays with its mean while an earlier figure that it stands beside is a mean."""
        self.take_names_of(fresh)
        retimed = {name for name, _ in fresh.rows("speed")}
        earlier = [(name, entry) for name, entry in self.rows("speed") if name not in retimed]
        by_means = {scheme_of(name) for name, entry in earlier if not signing(entry)}
        for name, entry in fresh.entries.items():
            kept = self.entries.setdefault(name, {})
            kept.update(entry)
            if name in retimed and ("signing" not in entry or scheme_of(name) in by_means):
                kept.pop("signing", None)

    def take_names_of(self, fresh: Results) -> None:
        """Earlier files have "-extra" after every directory called ref or m4, of any scheme."""
        for name in fresh.entries.keys() - self.entries.keys():
            old_name = f"{name}-extra"
            was_marked = scheme_of(name) not in SCHEMES and name.partition("/")[2] in backends.NAMES
            if was_marked and old_name in self.entries.keys() - fresh.entries.keys():
                self.entries[name] = self.entries.pop(old_name)

    def records(self, scheme: str, at_expected_attempts: bool = False) -> list[Rival]:
        """Otherwise a signer's figure is the mean of the cases."""
        processor = self.taken_on.processor.records if self.has_cycles else ""
        with (workspace.root() / "benchmarks/records.csv").open(newline="") as stream:
            rows = [row[2:] for row in csv.reader(stream) if row[:2] == [processor, scheme]]
        found = []
        for source, method, keypair, second, third, expected, stack, flash, origin in rows:
            second = expected if expected and at_expected_attempts else second
            cycles = [int(keypair), int(second), int(third)]
            found.append(Rival(source, cycles, method, _optional(stack), _optional(flash), origin))
        return found

    def yardstick(self, name: str) -> Rival | None:
        """What an entry is compared with: the best known, or a peer in this run, or else `ref`."""
        scheme, _, backend = name.partition("/")
        if self.has_m4_cycles:
            wanted = "least stack" if backend == backends.LEAST_STACK else "best known"
            records = self.records(scheme, bool(signing(self.entries.get(name, {}))))
            return next((each for each in records if each.source == wanted), None)
        rivals = [*peers.rivals_of(name), f"{scheme}/{backends.REFERENCE}"]
        for rival in rivals if backend not in (backends.REFERENCE, *peers.NAMES) else ():
            theirs, ours = self.entries.get(rival, {}), self.entries.get(name, {})
            if (times := figures(theirs)) and bool(signing(theirs)) == bool(signing(ours)):
                return Rival(rival, times)
        return None


def _optional(figure: str) -> int | None:
    return int(figure) if figure else None


def read_json(path: Path) -> dict[str, Any]:
    try:
        stored = json.loads(read_limited(path, MOST_BYTES))
    except (ValueError, RecursionError) as error:
        raise Failure(f"{path} is damaged ({error}); restore it or remove it") from None
    if not isinstance(stored, dict) or stored.pop("format", None) != FORMAT:
        raise Failure(f"{path} is not in format {FORMAT}, the one that this anyring reads")
    return stored


def as_json(value: dict[str, Any]) -> str:
    text = json.dumps({"format": FORMAT, **value}, indent=1)
    # One line for each innermost object.
    return re.sub(r"\{[^{}]*\}", lambda match: re.sub(r"\n *", " ", match[0]), text) + "\n"
