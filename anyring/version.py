"""Which anyring this is."""

from __future__ import annotations

from contextlib import suppress
from functools import cache
from pathlib import Path

from anyring import processes, workspace
from anyring.errors import Failure

__all__ = ["VERSION", "description"]

VERSION = "0.2.0"  # the one source. After changing it, run `make generate`
RECORD = "VERSION"  # the description, in a wheel's sources, which have no history


@cache
def description() -> str:
    """Such as "anyring 0.2.0, commit 2a85a21"."""
    if workspace.is_checkout():
        return of_checkout(workspace.root())
    return (workspace.PACKAGED_SOURCES / RECORD).read_text()


def of_checkout(root: Path) -> str:
    return f"anyring {VERSION}, {_commit(root)}"


def _commit(root: Path) -> str:
    command = ["git", "describe", "--always", "--exclude=*", "--abbrev=12", "--dirty= with changes"]
    if (root / ".git").exists():  # or else Git would describe some project round this one
        with suppress(OSError, Failure):
            return f"commit {processes.output_of(command, root).strip()}"
    return "commit unknown"
