"""export.py"""

from __future__ import annotations

import argparse
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path

from anyring.commands.options import positive
from anyring.errors import Failure
from anyring.runners import implementations
from anyring.runners.export import native, native_trial, plain, pqm4, supercop
from anyring.runners.transaction import MANIFEST, Transaction

HOSTS = {"pqm4": pqm4, "supercop": supercop, "plain": plain}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("host", choices=[*HOSTS, "native"],
        help="native: our Cortex-M4 hashing, for mlkem-native and mldsa-native")  # fmt: skip
    add("directory", type=Path, metavar="DIR")
    add("schemes", nargs="*", metavar="SCHEME", help="default: all; for plain, each is SCHEME/IMPL")
    add("--force", action="store_true", help="replace files that anyring did not write")
    add("--check", action="store_true", help="first run the host's own tests, in a scratch copy")
    add("--timeout", type=positive, default=1200, metavar="SECONDS",
        help="for each of the host's scripts; default: 1200")  # fmt: skip


def run(options: argparse.Namespace) -> None:
    export = _hashing if options.host == "native" else _schemes
    transaction, what = export(options)
    transaction.commit()
    for name in transaction.removed:
        print(f"removed {options.directory / name}")
    print(f"Exported {what}: {transaction.changed} files changed")


def _hashing(options: argparse.Namespace) -> tuple[Transaction, str]:
    if options.schemes:
        raise Failure("native writes only the hashing, so it takes no scheme")
    files = native.files()
    transaction = Transaction(options.directory, files, options.force)
    if options.check:
        with _scratch() as scratch:
            Transaction(scratch, files, force=True).commit()
            for outcome in native_trial.outcomes(options.directory, scratch, options.timeout):
                print(f"ok      {outcome}", flush=True)
    return transaction, f"the Cortex-M4 hashing to {options.directory / native.FOLDER}"


def _schemes(options: argparse.Namespace) -> tuple[Transaction, str]:
    host, target = HOSTS[options.host], options.directory
    selected = implementations.select(options.schemes)
    chosen = [each for each in selected if each.instruction_set in host.INSTRUCTION_SETS]
    for each in set(selected) - set(chosen):
        if str(each) in options.schemes:
            names = " and ".join(taken.name for taken in host.INSTRUCTION_SETS)
            raise Failure(f"{options.host} takes {names}, not {each}")
    files = host.files(chosen)
    transaction = Transaction(target, files, options.force)
    if host.LANDMARKS and not any((target / name).exists() for name in (*host.LANDMARKS, MANIFEST)):
        if target.exists() and any(target.iterdir()) and not options.force:
            raise Failure(f"{target} is not a {options.host} tree; --force writes there anyway")
        print(f"note: {target} holds no {options.host} tree", file=sys.stderr)
    if options.check:
        with _scratch() as scratch:
            host.prepare(target, scratch)
            Transaction(scratch, files, force=True).commit()
            for _, group in groupby(chosen, lambda each: each.scheme):
                host.check(scratch, list(group), options.timeout)
    return transaction, f"{len(chosen)} implementation(s) to {target}"


@contextmanager
def _scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="anyring-") as folder:
        yield Path(folder)
