"""Finds another tree's hashing and AES, for --common."""

from __future__ import annotations

import re
from pathlib import Path

from anyring import workspace
from anyring.errors import Failure
from anyring.workspace import digest

# What a pqm4 checkout has of hashing and AES. Later folders win.
COMMON_FOLDERS = ("mupq/common", "common")
COMMON_SOURCES = re.compile(
    r"(?!.*test)(fips202|sp800-185|nistseedexpander|keccak|sha2|crypto_hashblocks|aes)[\w-]*\.[cSs]"
)
COMMON_HEADERS = re.compile(r"(?!hal|randombytes).*\.(h|i|inc)")


def checkout_around(directory: Path) -> Path | None:
    """The pqm4 checkout that holds this directory, if one does."""
    return next((each for each in directory.parents if (each / "mupq/common").is_dir()), None)


def common_folder(tree: Path) -> Path:
    """One flat folder of links to another tree's hashing and AES."""
    tree = tree.resolve()
    if tree.name == "common" and (tree.parent / "mupq/common").is_dir():
        tree = tree.parent
    folders = [tree / name for name in COMMON_FOLDERS if (tree / name).is_dir()] or [tree]
    files = {
        path.name: path
        for folder in folders
        for path in sorted(folder.glob("*.*"))
        if COMMON_SOURCES.fullmatch(path.name) or COMMON_HEADERS.fullmatch(path.name)
    }
    if (two_way := tree / "keccak2x").is_dir():  # PQClean's, included by that path
        files |= {two_way.name: two_way} | {path.name: path for path in two_way.glob("*.[ch]")}
    if "fips202.c" not in files:
        raise Failure(f"{tree} has no fips202.c; give a pqm4 checkout with its mupq submodule")
    if "keccakf1600.S" in files:
        files.pop("keccakf1600.c", None)
    staged = workspace.build_dir() / "staged" / digest(files)
    with workspace.locked(staged):
        for name, path in files.items():
            if not (staged / name).is_symlink():
                (staged / name).symlink_to(path)
    return staged
