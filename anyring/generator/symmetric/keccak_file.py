"""The frame of a 64-bit machine's Keccak assembly."""

from __future__ import annotations

from collections.abc import Iterable

from anyring.generator.core.header import NOTICE
from anyring.generator.symmetric.keccak_round import ROUND_CONSTANTS

# Mach-O puts an underscore before each name. The compiler knows whether to.
_SYMBOL = [
    "#define JOINED(prefix, name) prefix##name",
    "#define PREFIXED(prefix, name) JOINED(prefix, name)",
    "#define SYMBOL(name) PREFIXED(__USER_LABEL_PREFIX__, SYMMETRIC_NAMESPACE(name))",
]


def by_format(elf: Iterable[str], mach_o: Iterable[str]) -> list[str]:
    return ["#ifdef __APPLE__", *mach_o, "#else", *elf, "#endif"]


def function(name: str, contract: str, body: Iterable[str]) -> list[str]:
    symbol = f"SYMBOL({name})"
    section = f'.section .text.{name}, "ax", %progbits', f".type {symbol}, %function"
    head = ["", f"// {contract}", *by_format(section, [".text"]), ".balign 64"]
    size = "#ifndef __APPLE__", f".size {symbol}, . - {symbol}", "#endif"
    code = [".cfi_startproc", *body, "ret", ".cfi_endproc"]
    return [*head, f".global {symbol}", f"{symbol}:", *code, *size]


def protections(kind: int, about: str, guard: str = "#ifndef __APPLE__") -> list[str]:
    """A linker switches a protection on only if every object has this note. Both bits are set."""
    note = [
        '.section .note.gnu.property, "a", %note',
        ".balign 8",
        ".long 4, 16, 5",
        '.asciz "GNU"',
    ]
    return ["", f"// {about}", guard, *note, f".long {kind:#x}, 4, 3, 0", "#endif"]


def assembly_file(title: str, code: Iterable[str], before_constants: Iterable[str]) -> str:
    """`before_constants` are 64 bytes of data."""
    lines = [f"// {title}", f"// {NOTICE}", "", '#include "symmetric.h"', "", *_SYMBOL, *code, ""]
    lines += ["// The round constants end on a multiple of 256, which ends the loops."]
    sections = '.section .note.GNU-stack, "", %progbits', '.section .rodata.keccak, "a", %progbits'
    lines += [*by_format(sections, [".const"]), ".balign 256", *before_constants]
    lines += [".Lconstants:", *(f".quad {constant:#018x}" for constant in ROUND_CONSTANTS)]
    return "".join(
        f"{line}\n" if line[:1] in "/#" or line.endswith(":") else f"    {line}\n" for line in lines
    )
