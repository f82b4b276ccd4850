"""A multiplier as files that need nothing else: a header and one source."""

from __future__ import annotations

from anyring.generator.check import Proof
from anyring.generator.header import c_header, comment, contract, prototype
from anyring.generator.m4.listing import Listing
from anyring.generator.m4.printer import assembly


def standalone_files(proof: Proof) -> dict[str, str]:
    name, title = proof.kernel.name, "A polynomial multiplier with checked bounds."
    declaration = [comment(contract(proof)), prototype(proof.kernel) + ";"]
    return {
        f"{name}.h": c_header(f"{name}.h", ["#include <stdint.h>", "", *declaration]),
        f"{name}.S": assembly(title, [proof], Listing(title, header=None)),
    }
