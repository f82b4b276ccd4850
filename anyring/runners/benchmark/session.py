"""One run of the benchmarks: what it measures, and how it resumes."""

from __future__ import annotations

import hashlib
import sys
from collections.abc import Sequence
from functools import partial

from anyring import backends, workspace
from anyring.errors import Failure
from anyring.platforms import HOST, SIM
from anyring.runners.benchmark import (
    interleave,
    peers,
)
from anyring.runners.benchmark.entries import Entry
from anyring.runners.benchmark.measure import EXCLUSIVE, MEASUREMENTS, borrowed_hashing
from anyring.runners.benchmark.multipliers import has_multipliers
from anyring.runners.benchmark.results import Results, as_json, read_json
from anyring.runners.build import Build
from anyring.runners.jobs import Job, outcomes
from anyring.runners.platforms import Target


class Journal:
    """What an unfinished run has measured. An entry holds only for the very same code."""

    def __init__(self, build: Build) -> None:
        self._path = build.folder / "unfinished-benchmark.json"
        self._entries: dict[str, Entry] = read_json(self._path) if self._path.exists() else {}

    @staticmethod
    def code_of(target: Target) -> str:
        build = target.build
        archives = [build.archive(target.implementation), build.symmetric_archive]
        build.make(archives, target.implementation)
        folders = (workspace.root() / name for name in ("mupq", "hal", "benchmarks/kernels"))
        files = [*archives, *sorted(path for each in folders for path in each.rglob("*.[ch]"))]
        code = hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()
        return f"{build.iterations} {target.uart} {code}"

    def get(self, key: str) -> Entry | None:
        return self._entries.get(key)

    def add(self, key: str, entry: Entry) -> None:
        self._entries[key] = entry
        workspace.write_atomically(self._path, as_json(self._entries))

    def close(self) -> None:
        self._path.unlink(missing_ok=True)


def measure(targets: Sequence[Target], names: Sequence[str], results: Results) -> None:
    """Adds to `results` as it goes, so that they hold all that was done if this is cut short."""
    plan = [(target, name) for target in targets for name in names if _applies(name, target)]
    if results.taken_on is HOST:
        for target, entry in interleave.measure([p for p in plan if p[1] in interleave.PROGRAMS]):
            results.add(target.implementation, entry)
        plan = [pair for pair in plan if pair[1] not in interleave.PROGRAMS]
    journal, failures = Journal(targets[0].build), 0
    codes = {target: Journal.code_of(target) for target in targets}
    jobs: dict[Job[Entry], tuple[Target, str]] = {}
    for target, name in plan:
        key = f"{target} {name} {codes[target]}"
        if (kept := journal.get(key)) is None:
            jobs[Job(str(target), name, partial(MEASUREMENTS[name], target))] = target, key
        else:
            results.add(target.implementation, kept)
            print(f"resumed  {target}: {name} was kept from an unfinished run", file=sys.stderr)
    parallel = not targets[0].platform.flasher and results.taken_on is not HOST
    for job, outcome in outcomes(list(jobs), parallel):
        target, key = jobs[job]
        if isinstance(outcome, Failure):
            failures += 1
            print(f"FAILED   {target}: {outcome}  [{job.title}]", file=sys.stderr)
        else:
            journal.add(key, outcome)
            results.add(target.implementation, outcome)
            print(f"measured {target}: {job.title}", file=sys.stderr)
    for target in targets:
        each = target.implementation
        if str(each) in results.entries and not each.is_own and each.name not in peers.NAMES:
            results.add(each, borrowed_hashing(target))
    if failures:
        raise Failure(f"{failures} of {len(jobs)} measurements failed")
    journal.close()


def _applies(measurement: str, target: Target) -> bool:
    is_peer = target.implementation.name in peers.NAMES
    if measurement == "kernels":  # these call an implementation's inner functions
        is_ours = target.implementation.is_own and not target.build.common
        return is_ours or target.implementation.name == peers.NAME
    usual = Build(target.build.platform, flags=(EXCLUSIVE,))
    is_usual = target.build.variant == usual.variant and usual.all_flags == [EXCLUSIVE]
    if measurement == "defaults":
        return is_usual and not target.platform.flasher
    if measurement == "small":
        return is_usual and target.platform is SIM
    if measurement == "expanded":  # a physical board may lack the room
        has_keys = "_expanded_sk" in target.implementation.api
        return has_keys and not target.platform.flasher and not target.build.common
    if measurement == "no_fpu":
        is_m4 = target.implementation.instruction_set == backends.CORTEX_M4
        return is_usual and is_m4 and target.platform is SIM
    if measurement == "multipliers":
        return has_multipliers(target)
    return measurement != "hashing" or not is_peer  # a peer's hashing does not time itself
