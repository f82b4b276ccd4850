"""Runs a host's own scripts on a scratch copy of its tree, which holds no stale binary."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from anyring import processes
from anyring.errors import Failure


def run(command: Sequence[str], folder: Path, seconds: float) -> tuple[int, str]:
    """The exit status and all the output."""
    status, output = processes.run_limited(command, folder, seconds)
    if status is None:
        raise failure(f"{' '.join(command)} did not end in {seconds:g} s (see --timeout)", output)
    return status, output


def failure(problem: str, output: str) -> Failure:
    last = "".join(f"\n  {line[:200]}" for line in output.strip().splitlines()[-20:])
    return Failure(f"{problem}, so nothing was written. Its output ended:{last}")
