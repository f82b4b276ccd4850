"""anyring generate"""

from __future__ import annotations

import argparse
import re
from pathlib import Path

from anyring.commands import plan
from anyring.errors import Failure
from anyring.files import read_limited
from anyring.generator import request
from anyring.generator.core.bounds import BoundError
from anyring.runners.transaction import MOST_BYTES, Transaction


def add_arguments(parser: argparse.ArgumentParser) -> None:
    plan.add_arguments(parser)
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="DIR")
    add("--name", default="poly_mul", help="of the function and its files; default: poly_mul")
    add("--steps", action="store_true", help="also write prepare, first, add and finish")
    add("--no-wipe", action="store_true", help="leave the stack, for a scheme that wipes once")
    add("--check", action="store_true", help="also build it, test it, prove it and time it")
    add("--force", action="store_true", help="replace files that you wrote or edited")


def run(options: argparse.Namespace) -> None:
    product, name = plan.product_of(options), request.parse_name(options.name)
    folder: Path = options.output
    if folder.exists() and not folder.is_dir():
        raise Failure(f"{folder} is not a directory")
    choice = plan.choose(name, product, options.target)

    from anyring.generator import planner, standalone
    from anyring.runners import multiplier

    try:
        steps = planner.choose_steps(name, product, options.target) if options.steps else None
    except BoundError as error:
        raise Failure(str(error)) from None
    wipes = not options.no_wipe
    sources = standalone.kernel_files(
        choice.proof, options.target, steps, wipes=wipes, product=product
    )
    files = sources | standalone.supporting_files(
        choice.proof, product, _prefix(folder, name), steps
    )
    Transaction(
        folder,
        files,
        options.force,
        obsolete=[f"{name}.c", f"{name}.S", f"{name}_no_fpu.h"],  # the source for another target
        looks_ours=lambda data: standalone.STAMP.encode() in data,
    ).commit()
    print(f"{product}\n{choice.candidates[0].plan}\nWrote {', '.join(files)} in {folder}")
    if options.check:
        for line in multiplier.check(product, choice.proof, options.target, sources, steps, wipes):
            print(line, flush=True)


def _prefix(folder: Path, name: str) -> str:
    """A folder's first kernel has bounds.md and self_test.c. Others put their names first."""
    owners = {"test/self_test.h": rb"#define KERNEL (\w+)", "bounds.md": rb"# Bounds of (\w+)"}
    for file, pattern in owners.items():
        path = folder / file
        owner = re.search(pattern, read_limited(path, MOST_BYTES)) if path.is_file() else None
        if (owner and owner[1] != name.encode()) or path.with_name(f"{name}_{path.name}").exists():
            return f"{name}_"
    return ""
