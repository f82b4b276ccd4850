"""anyring embed"""

from __future__ import annotations

import argparse
from pathlib import Path

from anyring.errors import Failure
from anyring.generator import request
from anyring.runners import implementations
from anyring.runners.export import embedded_key, public_key
from anyring.runners.transaction import Transaction
from anyring.schemes import SCHEMES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("key", type=Path, metavar="KEY", help="a public key: PEM, DER or raw bytes")
    add("--name", required=True, help="of the array, and of its files NAME.h and NAME.c")
    add("-o", "--output", type=Path, required=True, metavar="DIR")
    kind = parser.add_mutually_exclusive_group().add_argument
    kind("--expanded", metavar="SCHEME/IMPL", help="write the expanded key of this implementation")
    kind("--scheme", choices=SCHEMES, metavar="SCHEME", help="refuse a key of any other scheme")
    add("--force", action="store_true", help="replace files that you wrote or edited")


def run(options: argparse.Namespace) -> None:
    name = request.parse_name(options.name)
    if options.expanded is None:
        key = public_key.read(options.key, SCHEMES.get(options.scheme))
        files, form = embedded_key.plain(key, name), f"{len(key.data):,} bytes"
    else:
        [each] = implementations.select([str(implementations.find(options.expanded))])
        if not each.expanded_bytes:
            raise Failure(f"{each.scheme} has no expanded keys; leave out --expanded")
        key = public_key.read(options.key, SCHEMES[each.scheme])
        files = embedded_key.expanded(key, name, each)
        form = f"expanded for {each} to {each.expanded_bytes['pk']:,} bytes"
    Transaction(options.output, files, options.force, obsolete=[]).commit()
    print(f"Wrote {' and '.join(files)} in {options.output}: a public key of {key.title}, {form}")
