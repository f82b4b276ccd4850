"""Runs other programs to their end."""

from __future__ import annotations

import os
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from anyring.errors import Failure

# A make above this process must not pass its own settings down.
_OF_AN_OUTER_MAKE = ("MAKEFLAGS", "MAKELEVEL", "PLATFORM", "IMPLEMENTATION_PATH")


def environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _OF_AN_OUTER_MAKE}


def output_of(
    command: Sequence[str], folder: Path | None = None, *, given: str = "", title: str = ""
) -> str:
    """What it printed for the input `given`. If it fails, the Failure holds its errors."""
    done = subprocess.run(
        command,
        cwd=folder,
        env=environment(),
        input=given,
        capture_output=True,
        errors="replace",
        check=False,
    )
    if done.returncode:
        raise Failure(f"{title or command[0]} failed:\n{done.stderr.strip()}")
    return done.stdout


def run_limited(command: Sequence[str], folder: Path, seconds: float) -> tuple[int | None, str]:
    """The exit status, or None if time ran out, and all the output. What it started ends too."""
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(
            command,
            cwd=folder,
            env=environment(),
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
        return status, log.read().decode(errors="replace")
