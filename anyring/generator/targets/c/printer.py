"""Writes checked kernels as portable C99."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from textwrap import indent

from anyring.generator.core.bounds import require
from anyring.generator.core.check import Proof
from anyring.generator.core.ir import Buffer, Load, Store
from anyring.generator.core.operation import Operation
from anyring.generator.targets import c_file
from anyring.generator.targets.c.primitives import PRIMITIVES
from anyring.generator.targets.c_function import CFunction

_CALL = re.compile(r"\w+\(")


class WordFunction(CFunction):
    def type_of(self, is_wide: bool) -> str:
        return "int64_t" if is_wide else "int32_t"

    def table_declaration(self, table: Buffer) -> str:
        return f"int32_t {table.name}[{table.count}]"

    def declarations(self) -> Iterator[str]:
        return (f"{each.kind.c_type} {each.name}[{each.count}];" for each in self.kernel.scratch)

    def constant(self, word: str) -> str:
        return word

    def load(self, step: Load, address: str) -> str:
        return address.removeprefix("&")

    def store(self, step: Store, address: str, value: str) -> str:
        cast = "" if step.kind.size == 4 else f"({step.kind.c_type})"
        return f"{address.removeprefix('&')} = {cast}{value}"

    def code(self, operation: Operation) -> Sequence[str]:
        require(bool(operation.c), f"{operation.name} has no C")
        return [_CALL.sub(r"anyring_\g<0>", line) for line in operation.c]


def c_source(title: str, header: str, proofs: Sequence[Proof], *, wipes: bool = False) -> str:
    parts = [c_file.functions(proofs, WordFunction, wipes)]
    for name, (result, parameters, body) in reversed(PRIMITIVES.items()):
        if any(f"anyring_{name}(" in part for part in parts):
            head = f"static inline {result} anyring_{name}({parameters})"
            parts.insert(0, f"{head} {{\n{indent(body, '    ')}\n}}")
    return c_file.standing_alone(title, header, proofs[0].kernel.name, parts, wipes)
