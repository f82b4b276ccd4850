"""A multiplier as files that need nothing else."""

from __future__ import annotations

import re
from collections.abc import Iterator
from importlib.resources import files

from anyring.generator.core.check import Proof
from anyring.generator.core.header import (
    c_header,
    comment,
    contract,
    for_cplusplus,
    prototype,
    signed,
)
from anyring.generator.core.report import bounds_report, scope
from anyring.generator.lower.steps import Steps
from anyring.generator.operand_checks import operand_checks
from anyring.generator.product import Product
from anyring.generator.targets.table import TARGETS

__all__ = ["STAMP", "kernel_files", "supporting_files"]

STAMP = "Written by `anyring generate`, which may replace this file."
_ORIGIN = (
    "Its plan comes from the module anyring.generator.planner, and its bounds are proved. With "
    "`--check`, the same command proves that its operations give the product."
)
_TITLE = "A polynomial multiplier with checked bounds."


def kernel_files(
    proof: Proof,
    target: str,
    steps: Steps | None = None,
    *,
    wipes: bool = False,
    product: Product | None = None,
) -> dict[str, str]:
    """The header and the source. With the product, the header can also check operands."""
    name, header = proof.kernel.name, f"{proof.kernel.name}.h"
    out, *operands = (pointer.buffer for pointer in proof.kernel.arguments)
    alike = " or ".join(f"`{each.name}`" for each in operands if each.kind is out.kind)
    notes = f"\nOperands of several products lie one after another. `out` may be {alike}."
    if product and product.weight is not None:
        notes += f"\nAt most {product.weight} coefficients of each b are not zero."
    declaration = [*_prototype(proof, wipes, notes), *(_declare(steps, wipes) if steps else ())]
    declaration += ["", *operand_checks(name, product)] if product else []
    lines = ["#include <stdint.h>", "", *for_cplusplus(declaration)]
    texts = {header: c_header(header, lines, "ANYRING_KERNEL_")}
    texts |= TARGETS[target].files(_TITLE, name, _all(proof, steps), wipes)
    return {file: signed(text, f"{STAMP} {_ORIGIN}") for file, text in texts.items()}


def _prototype(proof: Proof, wipes: bool, notes: str = "") -> list[str]:
    scratch = f"{proof.kernel.scratch_bytes} bytes of scratch on the stack"
    if wipes:
        notes += f"\nIt takes {scratch}. It wipes its whole frame, and the registers."
    else:
        notes += f"\nIt leaves {scratch}, unwiped."
    return [comment(contract(proof) + notes), prototype(proof.kernel) + ";"]


def _all(proof: Proof, steps: Steps | None) -> list[Proof]:
    return [proof, *(steps or ())]


def _declare(steps: Steps, wipes: bool) -> Iterator[str]:
    yield from (
        "",
        comment("The same in steps. The two types are opaque, and as secret as the operands."),
    )
    for proof in (steps.prepare, steps.first):
        buffer = proof.kernel.arguments[0].buffer
        yield f"typedef struct {{ {buffer.kind.c_type} words[{buffer.count}]; }} {buffer.struct};"
    for proof in steps:
        yield from ("", *_prototype(proof, wipes))


def supporting_files(
    proof: Proof, product: Product, prefix: str = "", steps: Steps | None = None
) -> dict[str, str]:
    """The self-test and the bounds report. `prefix` sets them apart from another kernel's."""
    name, ring = proof.kernel.name, product.ring
    macros = {
        "KERNEL": name,
        "COEFFICIENT": product.kind.c_type,
        "SMALL_COEFFICIENT": product.second_kind.c_type,
        "ACCUMULATES": int(product.accumulates),
        "MODULUS": f"UINT64_C({product.modulus})",
        "DEGREE": ring.n,
        "SIGN": f"({ring.sign})",
        "MIDDLE": ring.middle,
        "MIDDLE_SIGN": f"({ring.middle_sign})",
        "TERMS": product.terms,
        "WEIGHT": product.weight or ring.n,
    }
    for operand, bound in (("BIG", product.first_operand), ("SMALL", product.second_operand)):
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
