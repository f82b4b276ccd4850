"""anyring generate"""

from __future__ import annotations

import argparse
from collections.abc import Mapping
from pathlib import Path

from anyring import workspace
from anyring.commands import plan
from anyring.errors import Failure
from anyring.generator import request


def add_arguments(parser: argparse.ArgumentParser) -> None:
    plan.add_arguments(parser)
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="DIR")
    add("--name", default="poly_mul", help="of the function and its files; default: poly_mul")
    add("--check", action="store_true", help="also build it, test it and time it")
    add("--force", action="store_true", help="replace files that this command did not write")


def run(options: argparse.Namespace) -> None:
    product, name = plan.product_of(options), request.parse_name(options.name)
    folder: Path = options.output
    if folder.exists() and not folder.is_dir():
        raise Failure(f"{folder} is not a directory")
    choice = plan.choose(name, product, options.target)

    from anyring.generator import standalone
    from anyring.runners import multiplier

    sources = standalone.kernel_files(choice.proof, options.target)
    files = sources | standalone.supporting_files(choice.proof, product)
    other_source = {f"{name}.c", f"{name}.S"} - files.keys()
    _write(folder, files, other_source, standalone.STAMP, options.force)
    print(f"{product}\n{choice.candidates[0].plan}\nWrote {', '.join(files)} in {folder}")
    if options.check:
        for line in multiplier.check(product, choice.proof, options.target, sources):
            print(line, flush=True)


def _write(
    folder: Path, files: Mapping[str, str], stale: set[str], stamp: str, force: bool
) -> None:
    """Nothing is written unless everything may be."""

    def is_ours(path: Path) -> bool:
        return path.is_file() and stamp.encode() in path.read_bytes()

    for path in (folder / name for name in files):
        if path.is_dir() or (path.parent.exists() and not path.parent.is_dir()):
            raise Failure(f"cannot write {path}: something else is in its place")
        if path.exists() and not force and not is_ours(path):
            raise Failure(f"{path} was not written by this command; use --force to replace it")
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        workspace.write_atomically(folder / name, text)
    for name in stale:
        if is_ours(folder / name):
            (folder / name).unlink()
