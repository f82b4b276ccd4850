"""Writes a set of files into someone's folder: all of them or none, and over nothing of theirs.

Exports, generated kernels, benchmark results and profiles all go through this.
"""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Collection, Mapping
from contextlib import ExitStack
from pathlib import Path, PurePosixPath

from anyring.errors import Failure
from anyring.files import read_limited

MANIFEST = ".anyring-export.json"  # the SHA-256 of each file that anyring wrote in this folder
FORMAT = 1
REPLACED = ".anyring-replaced"  # copies of files that the user may have edited
MOST_BYTES = 64 << 20  # of a manifest, or of any file that we write


class Transaction:
    """Making one changes nothing, and fails if `commit` would overwrite someone else's file.

    `obsolete` names earlier output to remove. By default that is all that was written in the same
    folders before. `looks_ours` knows our files from before there was a manifest for them. Nobody
    can tell whether those were edited, so each is replaced, but a copy is kept.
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
        if target.exists() and not target.is_dir():
            raise Failure(f"{target} is not a directory")
        self._target = target
        written = read_manifest(target)
        if obsolete is None:
            folders = {PurePosixPath(name).parent for name in files}
            obsolete = [name for name in written if PurePosixPath(name).parent in folders]
        wanted = {name: text.encode(errors="surrogateescape") for name, text in files.items()}
        present = {name: self._contents(name) for name in [*files, *obsolete]}
        unlisted = {n: data for n, data in present.items() if data and n not in written}
        adopted = {name: data for name, data in unlisted.items() if looks_ours(data)}
        stale = [n for n in obsolete if n not in files and (n in written or n in adopted)]

        # None removes a file.
        self._changes: dict[str, bytes | None] = {
            name: data
            for name, data in {**wanted, **dict.fromkeys(stale)}.items()
            if present[name] != data
        }
        theirs = [
            name
            for name in self._changes
            if _digest(present[name]) not in (None, written.get(name)) and name not in adopted
        ]
        if theirs and not force:
            listing = "".join(f"\n  {target / name}" for name in theirs[:10])
            raise Failure(
                f"nothing was written, because {len(theirs)} file(s) in the way were not written "
                f"by anyring, or have been edited since; --force replaces them:{listing}"
            )
        self.removed = [name for name, data in self._changes.items() if data is None]
        self.changed = len(self._changes)
        digests = written | {n: _digest(d) for n, d in self._changes.items()}
        digests |= {name: _digest(wanted[name]) for name in adopted if name in wanted}
        kept = {name: digest for name, digest in sorted(digests.items()) if name not in stale}
        self._copies = {
            f"{REPLACED}/{str(_digest(data))[:8]}-{PurePosixPath(name).name}": data
            for name, data in adopted.items()
            if name in self._changes and not force
        }
        self._changes |= self._copies
        if kept != written:
            manifest = json.dumps({"format": FORMAT, "files": kept}, indent=1) + "\n"
            self._changes[MANIFEST] = manifest.encode()

    def _contents(self, name: str) -> bytes | None:
        """What is not a file of a size that we write gives bytes that we never write."""
        path = self._target / name
        if path.is_dir() and not path.is_symlink():
            raise Failure(f"nothing was written, because {path} is a directory")
        if not os.path.lexists(path):
            return None
        if path.is_symlink() or not path.is_file() or path.stat().st_size > MOST_BYTES:
            return b"\0"
        return path.read_bytes()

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
            raise Failure(f"cannot write: {error}. {self._target} is as it was") from None
        shutil.rmtree(backups)
        if self._copies:
            note = f"the files of an earlier anyring are kept in {self._target / REPLACED}"
            print(f"note: {note}, in case you had edited them", file=sys.stderr)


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
