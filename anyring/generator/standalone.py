"""A multiplier as files that need nothing else."""

from __future__ import annotations

import re
from collections.abc import Iterator
from importlib.resources import files

from anyring.generator.core.check import Proof
from anyring.generator.core.header import (
    NOTICE,
    c_header,
    comment,
    contract,
    for_cplusplus,
    prototype,
)
from anyring.generator.core.report import bounds_report, scope
from anyring.generator.lower.steps import Steps
from anyring.generator.product import Product
from anyring.generator.targets.table import TARGETS

STAMP = "Written by `anyring generate`, which may replace this file."
_TITLE = "A polynomial multiplier with checked bounds."


def kernel_files(proof: Proof, target: str, steps: Steps | None = None) -> dict[str, str]:
    """The header and the source."""
    name, header = proof.kernel.name, f"{proof.kernel.name}.h"
    notes = (
        "\nOperands of several products lie one after another. `out` may be `a` or `b`."
        f"\nIt leaves {proof.kernel.scratch_bytes} bytes of scratch on the stack, unwiped."
    )
    declaration = [comment(contract(proof) + notes), prototype(proof.kernel) + ";"]
    declaration = for_cplusplus([*declaration, *(_declare(steps) if steps else ())])
    texts = {header: c_header(header, ["#include <stdint.h>", "", *declaration], "ANYRING_KERNEL_")}
    texts[name + TARGETS[target].suffix] = TARGETS[target].source(
        _TITLE, header, _all(proof, steps)
    )
    return {file: text.replace(NOTICE, STAMP) for file, text in texts.items()}


def _all(proof: Proof, steps: Steps | None) -> list[Proof]:
    return [proof, *(steps or ())]


def _declare(steps: Steps) -> Iterator[str]:
    yield from (
        "",
        comment("The same in steps. The two types are opaque, and as secret as the operands."),
    )
    for proof in (steps.prepare, steps.first):
        buffer = proof.kernel.arguments[0].buffer
        yield f"typedef struct {{ {buffer.kind.c_type} words[{buffer.count}]; }} {buffer.struct};"
    for proof in steps:
        notes = f"\nIt leaves {proof.kernel.scratch_bytes} bytes of scratch on the stack, unwiped."
        yield from ("", comment(contract(proof) + notes), prototype(proof.kernel) + ";")


def supporting_files(
    proof: Proof, product: Product, prefix: str = "", steps: Steps | None = None
) -> dict[str, str]:
    """The self-test and the bounds report. `prefix` sets them apart from another kernel's."""
    name, ring = proof.kernel.name, product.ring
    macros = {
        "KERNEL": name,
        "COEFFICIENT": product.kind.c_type,
        "MODULUS": f"UINT64_C({product.modulus})",
        "DEGREE": ring.n,
        "SIGN": f"({ring.sign})",
        "MIDDLE": ring.middle,
        "MIDDLE_SIGN": f"({ring.middle_sign})",
        "TERMS": product.terms,
        "WEIGHT": product.weight or ring.n,
    }
    for operand, bound in (("BIG", product.centred), ("SMALL", product.second_operand)):
        macros[f"{operand}_LEAST"] = f"(-INT64_C({-bound.low}))"
        macros[f"{operand}_GREATEST"] = f"INT64_C({bound.high})"
    header, source = (
        files(__package__).joinpath(f"self_test/self_test.{x}").read_text() for x in "hc"
    )
    for macro, value in macros.items():
        header = re.sub(rf"(?m)^(#define {macro}) .*", rf"\1 {value}", header)
    header, source = (
        re.sub(r"\bself_test\b", f"{prefix}self_test", text) for text in (header, source)
    )
    return {
        f"test/{prefix}self_test.h": f"{comment(STAMP)}\n{header}",
        f"test/{prefix}self_test.c": f"{comment(STAMP)}\n{source}",
        f"{prefix}bounds.md": bounds_report(
            f"Bounds of {name}", _all(proof, steps), f"{STAMP}\n\n{scope('--check')}"
        ),
    }
