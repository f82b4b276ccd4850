"""Writes a set of files into someone's folder: all of them or none, and over nothing of theirs.

Exports, generated kernels, benchmark results and profiles all go through this.
"""

from __future__ import annotations

import fcntl
import hashlib
import json
import os
import re
import shutil
import signal
import sys
import tempfile
import threading
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path, PurePosixPath

from anyring.errors import Failure
from anyring.files import read_limited

MANIFEST = ".anyring-export.json"  # the SHA-256 of each file that anyring wrote in this folder
FORMAT = 1
REPLACED = ".anyring-replaced"  # copies of files that the user may have edited
MOST_BYTES = 64 << 20  # of a manifest, or of any file that we write
# The commands that write side by side, by what each puts in every file. The others have no stamp.
STAMPS = {
    "anyring generate": re.compile(rb"Written by `anyring generate`"),
    "anyring export plain": re.compile(rb"From anyring \S+, commit "),
    "anyring export native": re.compile(rb"From anyring \S+, by `anyring export native`"),
    "anyring embed": re.compile(rb"From anyring \S+, by `anyring embed`"),
}
INTERRUPTS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)

Undo = list[Callable[[], object]]  # to be run from the last to the first


class Transaction:
    """Making one changes nothing, and fails if `commit` would overwrite someone else's file.

    What another command wrote is someone else's too. `obsolete` names earlier output to remove. By
    default that is all that was written in the same folders before. `looks_ours` knows our files
    from before there was a manifest for them. Nobody can tell whether those were edited, so each
    is replaced, but a copy is kept.
    """

    def __init__(
        self,
        target: Path,
        files: Mapping[str, str],
        force: bool,
        *,
        obsolete: Collection[str] | None = None,
        looks_ours: Callable[[bytes], bool] = lambda _: False,
    ) -> None:
        self._target, self._force = target, force
        self._obsolete, self._looks_ours = obsolete, looks_ours
        self._wanted = {name: text.encode(errors="surrogateescape") for name, text in files.items()}
        self._commands = {_command_of(data) for data in self._wanted.values()}
        self._plan()

    def _plan(self) -> None:
        target, wanted, obsolete = self._target, self._wanted, self._obsolete
        if target.exists() and not target.is_dir():
            raise Failure(f"{target} is not a directory")
        written = read_manifest(target)
        if obsolete is None:
            folders = {PurePosixPath(name).parent for name in wanted}
            obsolete = [name for name in written if PurePosixPath(name).parent in folders]
        present = self._present = {name: _contents(target / name) for name in [*wanted, *obsolete]}
        found = {name: data for name, data in present.items() if data}
        of_others = {n for n, data in found.items() if _command_of(data) not in self._commands}
        adopted = {
            n: data for n, data in found.items() if n not in written and self._looks_ours(data)
        }
        ours = (written.keys() | adopted.keys()) - of_others
        stale = [name for name in obsolete if name not in wanted and name in ours]

        # None removes a file.
        self._changes: dict[str, bytes | None] = {
            name: data
            for name, data in {**wanted, **dict.fromkeys(stale)}.items()
            if present[name] != data
        }
        theirs = [
            name
            for name in self._changes
            if name in of_others
            or (_digest(present[name]) not in (None, written.get(name)) and name not in adopted)
        ]
        if theirs and not self._force:
            listing = "".join(f"\n  {target / name}" for name in theirs[:10])
            raise Failure(
                f"nothing was written, because {len(theirs)} file(s) in the way were not written "
                f"by this command, or have been edited since; --force replaces them:{listing}"
            )
        self.removed = [name for name, data in self._changes.items() if data is None]
        self.changed = len(self._changes)
        digests = written | {n: _digest(d) for n, d in self._changes.items()}
        digests |= {name: _digest(wanted[name]) for name in adopted if name in wanted}
        kept = {name: digest for name, digest in sorted(digests.items()) if name not in stale}
        self._copies = {
            f"{REPLACED}/{str(_digest(data))[:8]}-{PurePosixPath(name).name}": data
            for name, data in adopted.items()
            if name in self._changes and not self._force
        }
        self._changes |= self._copies
        if kept != written:
            manifest = json.dumps({"format": FORMAT, "files": kept}, indent=1) + "\n"
            self._changes[MANIFEST] = manifest.encode()

    def commit(self) -> None:
        """Looks at the folder afresh, since it may have changed. An interrupt waits for the end."""
        undo: Undo = []
        with _interrupts_deferred() as interrupts, ExitStack() as lock:
            try:
                _make_folders(self._target, undo)
                lock.enter_context(_locked(self._target))
                self._plan()
                backups = Path(tempfile.mkdtemp(prefix=".anyring-", dir=self._target))
                undo.append(backups.rmdir)
                self._write(backups, undo)
            except BaseException as error:
                state = self._roll_back(undo)
                if isinstance(error, OSError):
                    raise Failure(f"cannot write: {error}. {state}") from None
                raise
            shutil.rmtree(backups)
            if self._copies:
                note = f"the files of an earlier anyring are kept in {self._target / REPLACED}"
                print(f"note: {note}, in case you had edited them", file=sys.stderr)
            if interrupts:
                print(f"note: all the files were written in {self._target}", file=sys.stderr)

    def _write(self, backups: Path, undo: Undo) -> None:
        for number, (name, data) in enumerate(self._changes.items()):
            backup = backups / f"{number}-{PurePosixPath(name).name}"
            _replace(self._target / name, data, backup, undo)
            if name in self._present and _contents(backup) != self._present[name]:
                raise Failure(f"nothing was written, because {self._target / name} just changed")

    def _roll_back(self, undo: Undo) -> str:
        errors = []
        for step in reversed(undo):
            try:
                step()
            except OSError as error:
                errors.append(error)
        if errors:
            raise Failure(
                f"{self._target} is half written, and could not be put back: {errors[0]}. "
                "Any file that is missing lies in a folder there whose name starts with .anyring-"
            )
        return f"{self._target} is as it was"


@contextmanager
def _interrupts_deferred() -> Iterator[list[int]]:
    """Gives the signals that have come so far. Python raises only in the main thread."""
    came: list[int] = []
    is_main = threading.current_thread() is threading.main_thread()
    usual = {
        each: signal.signal(each, lambda number, _: came.append(number))
        for each in (INTERRUPTS if is_main else ())
    }
    try:
        yield came
    finally:
        for each, handler in usual.items():
            signal.signal(each, handler)
        if came:
            signal.raise_signal(came[0])


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Against another of our commands, which would lose our part of the manifest."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # a network's file system may not lock a folder
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def _command_of(data: bytes) -> str:
    return next((command for command, stamp in STAMPS.items() if stamp.search(data)), "")


def _contents(path: Path) -> bytes | None:
    """What is not a file of a size that we write gives bytes that we never write."""
    if path.is_dir() and not path.is_symlink():
        raise Failure(f"nothing was written, because {path} is a directory")
    if not os.path.lexists(path):
        return None
    if path.is_symlink() or not path.is_file() or path.stat().st_size > MOST_BYTES:
        return b"\0"
    return path.read_bytes()


def _replace(path: Path, data: bytes | None, backup: Path, undo: Undo) -> None:
    _make_folders(path.parent, undo)
    if os.path.lexists(path):
        shutil.move(path, backup)
        undo.append(partial(shutil.move, backup, path))
    if data is not None:
        with path.open("xb") as stream:
            undo.append(path.unlink)
            stream.write(data)


def _make_folders(folder: Path, undo: Undo) -> None:
    for each in reversed([folder, *folder.parents]):
        if not each.is_dir():
            each.mkdir(exist_ok=True)
            undo.append(each.rmdir)


def _digest(data: bytes | None) -> str | None:
    return None if data is None else hashlib.sha256(data).hexdigest()


def read_manifest(folder: Path) -> dict[str, str | None]:
    path = folder / MANIFEST
    if not path.exists():
        return {}
    try:
        stored = json.loads(read_limited(path, MOST_BYTES))
        names = map(PurePosixPath, stored["files"].keys())
        leaves_folder = any(name.is_absolute() or ".." in name.parts for name in names)
        if stored["format"] == FORMAT and not leaves_folder:
            return dict(stored["files"])
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        pass
    raise Failure(f"{path} is damaged or not in format {FORMAT}; remove it, and use --force")
