"""Stored results, and the published records that they are compared with."""

from __future__ import annotations

import csv
import json
import platform
import re
import subprocess
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from anyring import workspace
from anyring.errors import Failure
from anyring.runners.benchmark.measure import OPERATIONS, Entry
from anyring.runners.build import Build
from anyring.runners.platforms import PLATFORMS
from anyring.schemes import SCHEMES

FORMAT = 1


@dataclass
class Results:
    platform: str
    setup: dict[str, str]  # the compiler, its flags and so on
    entries: dict[str, Entry] = field(default_factory=dict)  # by scheme/implementation

    @classmethod
    def empty(cls, build: Build) -> Results:
        version = subprocess.check_output([build.compiler_name, "--version"], text=True)
        level = {"speed": "-O3", "size": "-Os", "debug": "-O0"}[build.opt]
        setup = {
            "compiler": version.splitlines()[0],
            "flags": " ".join([level, *["-flto"] * build.lto, *build.all_flags]),
            "hashing and AES": "another tree's (--common)" if build.common else "anyring's",
        }
        if build.platform == "host":
            model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
            setup["CPU"] = model[1] if model else platform.machine()
        return cls(build.platform, setup)

    @classmethod
    def read(cls, path: Path) -> Results:
        stored = read_json(path)
        try:
            return cls(stored["platform"], stored["setup"], stored["entries"])
        except KeyError as error:
            raise Failure(f"{path} holds no benchmark results: it lacks {error}") from None

    def write(self, path: Path) -> None:
        write_json(path, asdict(self) | {"entries": dict(self.rows())})

    @property
    def unit(self) -> str:
        return PLATFORMS[self.platform].unit

    def rows(self, having: str = "") -> list[tuple[str, Entry]]:
        """In the order of the table of parameter sets."""

        def order(name: str) -> tuple[int, str]:
            scheme = name.partition("/")[0]
            return (list(SCHEMES).index(scheme) if scheme in SCHEMES else len(SCHEMES), name)

        names = sorted(self.entries, key=order)
        return [(n, self.entries[n]) for n in names if not having or having in self.entries[n]]


def read_json(path: Path) -> dict[str, Any]:
    try:
        stored = json.loads(path.read_text(encoding="utf-8"))
    except ValueError as error:
        raise Failure(f"{path} is damaged ({error}); restore it or remove it") from None
    if not isinstance(stored, dict) or stored.pop("format", None) != FORMAT:
        raise Failure(f"{path} is not in format {FORMAT}, the one that this anyring reads")
    return stored


def write_json(path: Path, value: dict[str, Any]) -> None:
    text = json.dumps({"format": FORMAT, **value}, indent=1)
    # One line for each innermost list or object of numbers.
    flat = re.compile(r'\[[\d\s,.]*\]|\{(\s*"[^"\n]*": ([\d.]+|\[[\d ,.]*\]),?)*\s*\}')
    for _ in range(2):
        text = flat.sub(lambda match: re.sub(r"\n *", " ", match[0]), text)
    workspace.write_atomically(path, text + "\n")


@dataclass(frozen=True)
class Record:
    """Someone else's Cortex-M4 figures, published from a board or modelled by our rules."""

    source: str
    method: str
    cycles: dict[str, int]
    stack: int | None
    flash: int | None


def records(scheme: str) -> list[Record]:
    with (workspace.root() / "benchmarks/records.csv").open(newline="") as stream:
        return [
            Record(
                row["source"],
                row["method"],
                {name: int(row[name]) for name in OPERATIONS},
                *(int(row[name]) if row[name] else None for name in ("stack", "flash")),
            )
            for row in csv.DictReader(stream)
            if row["scheme"] == scheme
        ]


def best_known(scheme: str) -> Record | None:
    return next((record for record in records(scheme) if record.method == "modelled"), None)
