"""Writes a set of files into someone's tree: all of them or none, and over nothing of theirs."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import tempfile
from contextlib import ExitStack
from pathlib import Path, PurePosixPath

from anyring.errors import Failure
from anyring.runners.export.sources import Files

MANIFEST = ".anyring-export.json"  # the SHA-256 of each file that an export wrote
FORMAT = 1


class Transaction:
    """Making one changes nothing, and fails if `commit` would overwrite someone else's file."""

    def __init__(self, target: Path, files: Files, force: bool) -> None:
        if target.exists() and not target.is_dir():
            raise Failure(f"{target} is not a directory")
        self._target = target
        written = _read_manifest(target / MANIFEST)
        folders = {PurePosixPath(name).parent for name in files}
        stale = [n for n in written if n not in files and PurePosixPath(n).parent in folders]
        # None removes a file that an earlier export wrote, and that would now break the build.
        wanted = {name: text.encode() for name, text in files.items()} | dict.fromkeys(stale)
        present = {name: self._state(name) for name in wanted}
        self._changes = {n: data for n, data in wanted.items() if present[n] != _digest(data)}
        theirs = [name for name in self._changes if present[name] not in (None, written.get(name))]
        if theirs and not force:
            listing = "".join(f"\n  {target / name}" for name in theirs[:10])
            raise Failure(
                f"nothing was written, because {len(theirs)} file(s) in the way were not written "
                f"by an export, or have been edited since; --force replaces them:{listing}"
            )
        self.changed = len(self._changes)
        digests = written | {name: _digest(data) for name, data in self._changes.items()}
        kept = {name: digest for name, digest in sorted(digests.items()) if name not in stale}
        if kept != written:
            manifest = json.dumps({"format": FORMAT, "files": kept}, indent=1) + "\n"
            self._changes[MANIFEST] = manifest.encode()

    def _state(self, name: str) -> str | None:
        path = self._target / name
        if path.is_symlink():
            return "a link"
        if path.is_dir():
            raise Failure(f"nothing was written, because {path} is a directory")
        return _digest(path.read_bytes()) if path.exists() else None

    def commit(self) -> None:
        try:
            with ExitStack() as undo:
                _make_folders(self._target, undo)
                backups = Path(tempfile.mkdtemp(prefix=".anyring-", dir=self._target))
                undo.callback(backups.rmdir)
                for number, (name, data) in enumerate(self._changes.items()):
                    _replace(self._target / name, data, backups / str(number), undo)
                undo.pop_all()
        except OSError as error:
            raise Failure(f"cannot export: {error}. {self._target} is as it was") from None
        shutil.rmtree(backups)


def _replace(path: Path, data: bytes | None, backup: Path, undo: ExitStack) -> None:
    _make_folders(path.parent, undo)
    if os.path.lexists(path):
        shutil.move(path, backup)
        undo.callback(shutil.move, backup, path)
    if data is not None:
        with path.open("xb") as stream:
            undo.callback(path.unlink)
            stream.write(data)


def _make_folders(folder: Path, undo: ExitStack) -> None:
    for each in reversed([folder, *folder.parents]):
        if not each.is_dir():
            each.mkdir()
            undo.callback(each.rmdir)


def _digest(data: bytes | None) -> str | None:
    return None if data is None else hashlib.sha256(data).hexdigest()


def _read_manifest(path: Path) -> dict[str, str | None]:
    if not path.exists():
        return {}
    try:
        stored = json.loads(path.read_text(encoding="utf-8"))
        if stored["format"] == FORMAT:
            return dict(stored["files"].items())
    except (ValueError, LookupError, TypeError, AttributeError):
        pass
    raise Failure(f"{path} is damaged or not in format {FORMAT}; remove it, and use --force")
