"""One run of the benchmarks: what it measures, how it resumes, and which files it writes."""

from __future__ import annotations

import hashlib
import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from anyring import workspace
from anyring.errors import Failure
from anyring.runners.benchmark import chart, pqm4_layout, report
from anyring.runners.benchmark.measure import MEASUREMENTS, Entry
from anyring.runners.benchmark.results import Results, read_json, write_json
from anyring.runners.build import Build
from anyring.runners.jobs import Job, outcomes
from anyring.runners.platforms import Target


@dataclass(frozen=True)
class Files:
    results: Path
    csv: Path
    page: Path
    chart: Path

    @classmethod
    def inside(cls, folder: Path) -> Files:
        names = ("results.json", "benchmarks.csv", "results.md", "chart.svg")
        return cls(*(folder / name for name in names))

    @classmethod
    def headline(cls) -> Files:
        """The checkout's own figures."""
        root = workspace.root()
        stored = cls.inside(root / "benchmarks/sim")
        return cls(stored.results, root / "benchmarks.csv", root / "docs/results.md", stored.chart)

    def update(self, fresh: Results) -> None:
        """Merges with what was stored under the same set-up, and rewrites every file."""
        results = Results(fresh.platform, fresh.setup)
        if self.results.exists():
            stored = Results.read(self.results)
            # Timings on a host compare only within one run.
            if stored.setup == fresh.setup and stored.platform == fresh.platform != "host":
                results = stored
        for name, entry in fresh.entries.items():
            results.entries.setdefault(name, {}).update(entry)
        results.write(self.results)
        workspace.write_atomically(self.csv, pqm4_layout.as_csv(results))
        link = os.path.relpath(self.chart, self.page.parent) * chart.draw(results, self.chart)
        workspace.write_atomically(self.page, report.page(results, link))
        workspace.write_atomically(_latest_pointer(), str(self.results.resolve()))


def _latest_pointer() -> Path:
    return workspace.build_dir() / "results/latest.txt"


def latest_results() -> Results:
    """Those of the last run, or else those that came with the sources."""
    pointer = _latest_pointer()
    for path in [Path(pointer.read_text())] if pointer.exists() else []:
        if path.exists():
            return Results.read(path)
    return Results.read(Files.headline().results)


class Journal:
    """What an unfinished run has measured. An entry holds only for the very same code."""

    def __init__(self, build: Build) -> None:
        self._path = build.folder / "unfinished-benchmark.json"
        self._entries: dict[str, Entry] = read_json(self._path) if self._path.exists() else {}

    @staticmethod
    def key(target: Target, measurement: str) -> str:
        build = target.build
        archives = [build.archive(target.implementation), build.symmetric_archive]
        build.make(archives, target.implementation)
        code = hashlib.sha256(b"".join(archive.read_bytes() for archive in archives)).hexdigest()
        return f"{target} {measurement} {build.iterations} {target.uart} {code}"

    def get(self, key: str) -> Entry | None:
        return self._entries.get(key)

    def add(self, key: str, entry: Entry) -> None:
        self._entries[key] = entry
        write_json(self._path, self._entries)

    def close(self) -> None:
        self._path.unlink(missing_ok=True)


def measure(targets: Sequence[Target], names: Sequence[str], results: Results) -> None:
    """Adds to `results` as it goes, so that they hold all that was done if this is cut short."""
    journal, failures = Journal(targets[0].build), 0
    keys: dict[Job[Entry], str] = {}
    for target, name in _plan(targets, names):
        job = Job(str(target), name, partial(MEASUREMENTS[name], target))
        key = Journal.key(target, name)
        if (kept := journal.get(key)) is None:
            keys[job] = key
        else:
            results.entries.setdefault(job.subject, {}).update(kept)
            print(f"resumed  {target}: {name} was kept from an unfinished run", file=sys.stderr)
    parallel = not targets[0].platform.flasher and results.platform != "host"
    for job, outcome in outcomes(list(keys), parallel):
        if isinstance(outcome, Failure):
            failures += 1
            print(f"FAILED   {job.subject}: {outcome}  [{job.title}]", file=sys.stderr)
        else:
            journal.add(keys[job], outcome)
            results.entries.setdefault(job.subject, {}).update(outcome)
            print(f"measured {job.subject}: {job.title}", file=sys.stderr)
    if failures:
        raise Failure(f"{failures} of {len(keys)} measurements failed")
    journal.close()


def _plan(targets: Sequence[Target], names: Sequence[str]) -> Iterator[tuple[Target, str]]:
    for target in targets:
        for name in names:
            # The kernel programs call our own internal functions.
            if name != "kernels" or (target.implementation.is_own and not target.build.common):
                yield target, name
