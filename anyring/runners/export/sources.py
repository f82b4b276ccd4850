"""The files of an implementation, as text, with no links."""

from __future__ import annotations

import re
from pathlib import Path

from anyring import workspace
from anyring.errors import Failure
from anyring.runners.implementations import Implementation

Files = dict[str, str]  # text by relative path
# Each public header of common/, and how the names of the files behind it start.
PRIMITIVES = {"fips202.h": ("fips202", "keccak"), "sha2.h": ("sha2",), "aes.h": ("aes",)}
BORROWED = re.compile(r'#include "\.\./(\w+)/(\w+)\.(\w+)"')


def scheme_files(implementation: Implementation) -> Files:
    return _read([*implementation.directory.glob("*.*"), workspace.root() / "LICENSE"])


def with_hashing(implementation: Implementation, settings: str) -> Files:
    """Adds what it needs of common/. `settings` goes at the top of symmetric.h."""
    files, common = scheme_files(implementation), workspace.root() / "common"
    used = [h for h in PRIMITIVES if any(f'#include "{h}"' in text for text in files.values())]
    starts = ("symmetric", *(start for header in used for start in PRIMITIVES[header]))
    # As in the Makefile, a portable core stands in unless the back end has one of the same stem.
    tuned = list(common.glob(f"{implementation.name}/*"))
    replaced = {path.stem for path in tuned if path.suffix != ".h"}
    portable = [path for path in common.glob("ref/*") if path.stem not in replaced]
    paths = [*common.glob("*.*"), *portable, *tuned]
    hashing = _read([path for path in paths if path.name.startswith(starts)])
    for name, text in list(hashing.items()):
        for folder, stem, suffix in BORROWED.findall(text):
            hashing[f"{folder}_{stem}.h"] = (common / folder / f"{stem}.{suffix}").read_text()
        hashing[name] = BORROWED.sub(r'#include "\1_\2.h"', text)
    hashing["symmetric.h"] = f"{settings}\n{hashing['symmetric.h']}"
    if clashes := files.keys() & hashing.keys():
        raise Failure(f"{implementation} and common/ both have {', '.join(sorted(clashes))}")
    return files | hashing


def inside(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": text for name, text in files.items()}


def _read(paths: list[Path]) -> Files:
    return {path.name: path.read_text(encoding="utf-8") for path in sorted(paths)}
