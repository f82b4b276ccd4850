"""Where the sources are, and where output goes."""

from __future__ import annotations

import fcntl
import hashlib
import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from anyring.errors import Failure

PACKAGE = Path(__file__).resolve().parent
PACKAGED_SOURCES = PACKAGE / "sources"
LINKS = "links.json"  # a wheel cannot hold links, so its sources list them
BUILD_DIR_ADVICE = "set BUILD_DIR to a folder that you may write in"


def is_checkout() -> bool:
    return not PACKAGED_SOURCES.exists()


@cache
def root() -> Path:
    """The folder with the Makefile: the checkout, or an installed package's copy in the cache."""
    if is_checkout():
        return PACKAGE.parent
    digest = hashlib.sha256()
    for path in sorted(PACKAGE.rglob("*")):
        if path.is_file() and path.suffix != ".pyc":
            digest.update(str(path.relative_to(PACKAGE)).encode() + path.read_bytes())
    caches = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    folder = caches.resolve() / "anyring" / digest.hexdigest()[:16]
    with locked(folder):
        if not (folder / ".complete").exists():
            _unpack(folder)
            (folder / ".complete").touch()
    return folder


def _unpack(folder: Path) -> None:
    print(f"First use: unpacking the implementations in {folder}", file=sys.stderr)
    for source in filter(Path.is_file, PACKAGED_SOURCES.rglob("*")):
        copy = folder / source.relative_to(PACKAGED_SOURCES)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_bytes(source.read_bytes())
    for name, target in json.loads((folder / LINKS).read_text()).items():
        (folder / name).unlink(missing_ok=True)  # from an attempt that was cut short
        (folder / name).symlink_to(target)


def build_dir() -> Path:
    return root() / os.environ.get("BUILD_DIR", "build")


def make_path(path: Path) -> str:
    """The path as the Makefile spells it."""
    text = str(path.relative_to(root()) if path.is_relative_to(root()) else path)
    if re.search(r"[\s:%#$;'\"()&|<>*?`=,]", text):
        raise Failure(f'make cannot handle the path "{text}"; choose a plainer one')
    return text


def digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:8]


def require_writable(folder: Path, advice: str = "choose another folder") -> None:
    """The folder need not exist yet."""
    folder = folder.absolute()
    nearest = next(each for each in (folder, *folder.parents) if each.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        problem = "is read-only" if nearest.is_dir() else "is not a folder"
        raise Failure(f"cannot write in {folder}, because {nearest} {problem}; {advice}")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Makes the folder, and keeps other threads and processes that ask for it waiting."""
    require_writable(folder, BUILD_DIR_ADVICE)
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / ".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def write_atomically(path: Path, text: str) -> None:
    """An interruption leaves either the old file or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        partial.write_text(text, encoding="utf-8", errors="surrogateescape")  # as a path may have
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
