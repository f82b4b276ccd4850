"""The bytes of stack that each operation's buffers take, for the exports' STACKBYTES.

Each is a formula in the sizes of C types. A compiler works them out for `make generate`, and a
table keeps them, so that an export needs none.
"""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from anyring import api, backends, platforms, processes, tools, workspace
from anyring.errors import Failure
from anyring.runners.build import Build
from anyring.runners.implementations import Implementation, own

COLUMNS = ("implementation", "build", "keypair", "enc_or_sign", "dec_or_verify", "m4_frames")


@dataclass(frozen=True)
class Buffers:
    by_operation: dict[api.Operation, int]
    m4_frames: int


def table_path() -> Path:
    return workspace.root() / "benchmarks/buffer_bytes.csv"


def buffers_of(implementation: Implementation) -> dict[str, Buffers]:
    """By kind of build: "64-bit" and "32-bit", and before each "AVX-512" or "uncached SRAM" where
    that differs."""
    operations = api.OPERATIONS[implementation.primitive]
    with table_path().open(newline="") as stream:
        rows = [row[1:] for row in csv.reader(stream) if row[0] == str(implementation)]
    if not rows:
        raise Failure(f"{table_path()} lacks {implementation}; run `make generate`")
    return {
        build: Buffers(dict(zip(operations, map(int, sizes), strict=True)), int(frames))
        for build, *sizes, frames in rows
    }


def table() -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(COLUMNS)
    for each in own():
        instruction_set = each.instruction_set
        if instruction_set != backends.CORTEX_M4:
            compiler = Build(instruction_set.home).compiler_name
            wider = {"AVX-512": "-mavx512vl"} if instruction_set == backends.AVX2 else {}
            writer.writerows(_rows(each, compiler, list(instruction_set.flags), "64-bit", wider))
        if platforms.CORTEX_M4.runs(instruction_set):
            compiler, *flags = backends.CORTEX_M4.by_hand.split()
            indexed = {"uncached SRAM": "-DANYRING_UNCACHED_SRAM"}
            writer.writerows(_rows(each, compiler, flags, "32-bit", indexed))
    return text.getvalue()


def _rows(
    implementation: Implementation,
    compiler: str,
    flags: list[str],
    build: str,
    variants: dict[str, str],
) -> Iterator[list[object]]:
    """Each variant whose further flag changes the sizes, and then the build itself."""
    usual = _evaluate(implementation, compiler, flags)
    for name, flag in variants.items():
        if (sizes := _evaluate(implementation, compiler, [*flags, flag])) != usual:
            yield [implementation, name, *sizes]
    yield [implementation, build, *usual]


def _evaluate(implementation: Implementation, compiler: str, flags: list[str]) -> list[int]:
    tools.require(compiler)
    names = [operation.buffers for operation in api.OPERATIONS[implementation.primitive]]
    operands = ", ".join(f'"i"({name})' for name in [*names, "BACKEND_M4_FRAME_BYTES"])
    source = f"""#include "backend.h"
        #ifndef BACKEND_M4_FRAME_BYTES
        #define BACKEND_M4_FRAME_BYTES 0
        #endif
        void sizes(void) {{
            __asm__("SIZES %c0 %c1 %c2 %c3" : : {operands});
        }}"""
    hashing = reversed(implementation.instruction_set.hashing_folders)
    folders = [implementation.directory, *(workspace.root() / each for each in hashing)]
    command = [compiler, *flags, "-O1", *(f"-I{each}" for each in folders), "-S", "-xc", "-", "-o-"]
    assembly = processes.output_of(command, given=source, title=f"sizing {implementation}")
    return [int(number) for number in re.findall(r"SIZES ([\d ]+)", assembly)[0].split()]


if __name__ == "__main__":
    workspace.write_atomically(table_path(), table())
