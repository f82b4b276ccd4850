"""Gives other people's files paths that make can handle, whatever their own are."""

from __future__ import annotations

import os
import re
from pathlib import Path

from anyring import workspace
from anyring.errors import Failure
from anyring.files import MIB, read_limited
from anyring.runners import config_mk
from anyring.runners.implementation import Implementation
from anyring.workspace import digest, make_path

MOST_SOURCE_BYTES = 64 * MIB
PLAIN_NAME = re.compile(r"[A-Za-z0-9_.+-]+")
# Neither #include nor make's lists of dependencies can spell these.
IMPOSSIBLE = re.compile(r'["\\:;=|%\x00-\x1f]')
# The assembler's .include leaves no list of dependencies. So a flag of no consequence carries a
# digest of such files, and neither make nor a compiler cache keeps a stale object.
INCLUDED_BY_ASSEMBLY = (".i", ".inc", ".s", ".S", ".h", ".mac")
DEFINES_DECLASSIFY = re.compile(rb"\bvoid\s+crypto_declassify\s*\([^;{]*\)\s*\{")


def variables_for(implementation: Implementation) -> dict[str, str]:
    """What make needs to know of someone else's code."""
    staged = workspace.build_dir() / "staged" / implementation.tag
    home = staged / implementation.scheme / implementation.name
    links = {folder: staged / f"folder-{digest(folder)}" for folder in implementation.folders}
    links[implementation.directory] = home
    views = dict(links)
    with workspace.locked(home.parent):
        for folder, link in links.items():
            if not link.is_symlink():
                link.symlink_to(folder)
            if stand_ins := _stand_ins(folder, implementation):
                views[folder] = _mirror(folder, staged / f"view-{digest(folder)}", stand_ins)
        sources = [
            _source(each, views[each.parent], home, each.parent == implementation.directory)
            for each in implementation.sources
        ]
    included = [
        (path, path.stat().st_mtime_ns)
        for folder in links
        for path in sorted(folder.iterdir())
        if path.suffix in INCLUDED_BY_ASSEMBLY and path.exists()
    ]
    # The links come after the mirrors, for an #include that leaves its folder.
    flags = [f"-I{make_path(each)}" for each in dict.fromkeys([*views.values(), *links.values()])]
    # PQClean puts a prefix before every name in api.h.
    pattern = r"\b(PQCLEAN_\w+?_)(CRYPTO_\w*BYTES|crypto_(?:kem|sign)\w*)\b"
    renamed = {
        f"-D{name}={prefix}{name}" for prefix, name in re.findall(pattern, implementation.api)
    }
    return {
        "IMPLEMENTATION_PATH": make_path(home),
        "EXTRA_PATHS": make_path(home),
        "EXTRA_SOURCES": " ".join(map(make_path, sources)),
        "EXTRA_FLAGS": " ".join(
            [*flags, "-Imupq/compat/platform", f"-frandom-seed={digest(included)}"]
        ),
        "EXTRA_CONFIG_FLAGS": " ".join(config_mk.flags_of(implementation)),
        "EXTRA_PRIMITIVE": implementation.primitive,
        "API_FLAGS": " ".join(sorted(renamed)),
    }


def _stand_ins(folder: Path, implementation: Implementation) -> dict[str, Path]:
    """For the headers that belong to the platform, if the folder has its own."""
    compat, found = workspace.root() / "mupq/compat", dict[str, Path]()
    if (header := folder / "randombytes.h").is_file():
        found |= {header.name: compat / "platform" / header.name, f"replaced-{header.name}": header}
    if (header := folder / "crypto_declassify.h").is_file():
        texts = (read_limited(each, MOST_SOURCE_BYTES) for each in implementation.sources)
        if not any(map(DEFINES_DECLASSIFY.search, texts)):  # a function is watched as it runs
            found[header.name] = compat / header.name
    return found


def _mirror(folder: Path, mirror: Path, stand_ins: dict[str, Path]) -> Path:
    """A link to each file. No flag would do, as #include looks beside the source first."""
    wanted = {path.name: path for path in folder.iterdir()} | stand_ins
    mirror.mkdir(exist_ok=True)
    for link in mirror.iterdir():
        if link.readlink() != wanted.get(link.name):
            link.unlink()
    for name, path in wanted.items():
        if not (mirror / name).is_symlink():
            (mirror / name).symlink_to(path)
    return mirror


def _source(path: Path, link: Path, home: Path, is_at_home: bool) -> Path:
    """The file itself, or else one with a plain name that includes it."""
    if not path.is_file():
        raise Failure(f"{path} is not a file that can be read")
    if path.stat().st_size > MOST_SOURCE_BYTES:
        raise Failure(
            f"{path} is larger than {MOST_SOURCE_BYTES // MIB} MiB, the limit for a source"
        )
    if is_at_home and PLAIN_NAME.fullmatch(path.name):
        return link / path.name
    if found := IMPOSSIBLE.search(path.name):
        raise Failure(f"{path}: a source file's name cannot hold {found[0]!r}; rename it")
    wrapper = home.parent / f"source-{digest(path)}{path.suffix}"
    if path.suffix == ".s":
        line = f'.include "{make_path(link)}/{path.name}"\n'
    else:
        line = f'#include "{os.path.relpath(link, wrapper.parent)}/{path.name}"\n'
    if not wrapper.exists() or wrapper.read_bytes() != os.fsencode(line):
        wrapper.write_bytes(os.fsencode(line))
    return wrapper
