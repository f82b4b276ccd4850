"""Runs a host's own scripts on a scratch copy of its tree, which holds no stale binary."""

from __future__ import annotations

import os
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from anyring.errors import Failure
from anyring.runners.build import environment_for_make


def run(command: Sequence[str], folder: Path, seconds: float) -> tuple[int, str]:
    """The exit status and all the output. Whatever the command started ends with it."""
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=environment_for_make(),
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        status = None
        try:
            with suppress(subprocess.TimeoutExpired):
                status = process.wait(seconds)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        log.seek(0)
        output = log.read().decode(errors="replace")
    if status is None:
        raise failure(f"{' '.join(command)} did not end in {seconds:g} s (see --timeout)", output)
    return status, output


def failure(problem: str, output: str) -> Failure:
    last = "".join(f"\n  {line[:200]}" for line in output.strip().splitlines()[-20:])
    return Failure(f"{problem}, so nothing was written. Its output ended:{last}")
