"""The frame of a 64-bit machine's Keccak assembly."""

from __future__ import annotations

from collections.abc import Iterable

from anyring.generator.header import NOTICE
from anyring.generator.symmetric.keccak_round import ROUND_CONSTANTS


def function(name: str, contract: str, body: Iterable[str]) -> list[str]:
    symbol = f"SYMMETRIC_NAMESPACE({name})"
    head = ["", f"// {contract}", f'.section .text.{name}, "ax", %progbits', ".balign 64"]
    head += [f".global {symbol}", f".type {symbol}, %function", f"{symbol}:"]
    return [*head, *body, "ret", f".size {symbol}, . - {symbol}"]


def assembly_file(title: str, code: Iterable[str], before_constants: Iterable[str]) -> str:
    """`before_constants` are 64 bytes of data."""
    lines = [f"// {title}", f"// {NOTICE}", "", '#include "symmetric.h"', "", *code, ""]
    lines += ["// The round constants end on a multiple of 256, which ends the loops."]
    lines += ['.section .rodata.keccak, "a", %progbits', ".balign 256", *before_constants]
    lines += [".Lconstants:", *(f".quad {constant:#018x}" for constant in ROUND_CONSTANTS)]
    lines += ["", '.section .note.GNU-stack, "", %progbits']
    return "".join(
        f"{line}\n" if line[:1] in "/#" or line.endswith(":") else f"    {line}\n" for line in lines
    )
