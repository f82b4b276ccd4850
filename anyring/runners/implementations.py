"""Finds implementations, ours in crypto_kem/ and other people's wherever they are."""

from __future__ import annotations

import difflib
import re
from collections.abc import Sequence
from pathlib import Path

from anyring import backends, checkout, workspace
from anyring.errors import Failure
from anyring.runners.implementation import SOURCE_SUFFIXES, Implementation
from anyring.schemes import SCHEMES

__all__ = ["Implementation", "extra", "find", "loose", "own", "select"]


def own() -> list[Implementation]:
    """In the order of the two tables."""
    return [
        Implementation(scheme.name, name, workspace.root() / scheme.primitive / scheme.name / name)
        for scheme in SCHEMES.values()
        for name in backends.backends_of(scheme)
    ]


def find(text: str) -> Implementation:
    """One of ours, given as scheme/implementation."""
    known = {str(each): each for each in own()}
    if text not in known:
        raise unknown("implementation", text, list(known))
    return known[text]


def extra(directory: Path) -> Implementation:
    """A pqm4-style directory, <scheme>/<implementation>."""
    directory = directory.resolve()
    if not (directory / "api.h").is_file():
        raise Failure(f"{directory} is not an implementation directory: it has no api.h")
    scheme, name = (
        re.sub(r"[^A-Za-z0-9_.-]", "-", part) for part in (directory.parent.name, directory.name)
    )
    return Implementation(scheme, name, directory, is_own=False)


def loose(files: Sequence[Path], includes: Sequence[Path] = ()) -> Implementation:
    """C and assembly files from anywhere. A header among them only adds its folder."""
    for path in files:
        if not path.is_file():
            raise Failure(f"{path} is not a file" if path.exists() else f"{path} does not exist")
        if path.suffix not in (*SOURCE_SUFFIXES, ".h", ".i", ".inc"):
            raise Failure(f"{path} is not C or assembly: its name must end in .c, .S or .s")
    for folder in includes:
        if not folder.is_dir():
            raise Failure(f"{folder} is not a folder")
    paths = tuple(dict.fromkeys(path.parent.resolve() / path.name for path in files))
    folders = tuple(folder.resolve() for folder in includes)
    return Implementation("loose", "files", paths[0].parent, False, paths, folders)


def select(
    names: Sequence[str] = (), exclude: bool = False, extras: Sequence[Path] = ()
) -> list[Implementation]:
    """Those that the names (scheme or scheme/implementation) pick, and all the extras."""
    others = list(dict.fromkeys(extra(directory) for directory in extras))
    if len(set(map(str, others))) < len(others):
        raise Failure("two --extra directories end in the same <scheme>/<implementation>")
    everything = [*own(), *others]
    schemes = list(dict.fromkeys(each.scheme for each in everything))
    for name in names:
        known = [str(each) for each in everything] if "/" in name else schemes
        if name not in known:
            raise unknown("implementation" if "/" in name else "scheme", name, known)
    named = [each for each in everything if each.scheme in names or str(each) in names]
    chosen = [
        each for each in everything if not names or not each.is_own or (each in named) != exclude
    ]
    if not chosen:
        raise Failure("every scheme is excluded")
    checkout.require_links(each.directory for each in chosen)
    return sorted(chosen, key=lambda each: schemes.index(each.scheme))


def unknown(kind: str, name: str, known: list[str]) -> Failure:
    close = difflib.get_close_matches(name.lower(), known, n=4, cutoff=0.5)
    return Failure(f'no {kind} "{name}"; did you mean one of: {", ".join(close or known)}?')
