"""Writes checked kernels as C with intrinsics."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from textwrap import wrap
from typing import NamedTuple

from anyring.generator.core.check import Proof
from anyring.generator.core.header import NOTICE, prototype
from anyring.generator.core.ir import (
    S32,
    Compute,
    Constant,
    Kind,
    Load,
    Loop,
    Mark,
    Step,
    Store,
    Value,
)
from anyring.generator.targets.avx2.operations import (
    REPEATED_HALF,
    VECTOR,
    WIDENED_S8,
    WIDENED_U8,
    Intrinsic,
)

_INDICES = "ijklmn"


class Dialect(NamedTuple):
    """How an instruction set's vectors are read and written, and how its intrinsics begin."""

    loads: Mapping[Kind, str]
    stores: Mapping[Kind, str]
    prefix: str


_LOADS = {
    REPEATED_HALF: "_mm256_broadcastsi128_si256(load_half({}))",
    VECTOR: "load({})",
    WIDENED_U8: "_mm256_cvtepu8_epi16(load_half({}))",
    WIDENED_S8: "_mm256_cvtepi8_epi16(load_half({}))",
    S32: "splat_word({})",
}
_STORES = {
    VECTOR: "store({0}, {1});",
    WIDENED_U8: "store_half({0}, _mm_packus_epi16(low_half({1}), high_half({1})));",
}
AVX2 = Dialect(_LOADS, _STORES, "_mm256_")


class _Function:
    def __init__(self, dialect: Dialect) -> None:
        self._dialect = dialect
        self._names: dict[Value, str] = {}
        self._count = 0

    def _fresh(self) -> str:
        self._count += 1
        return f"v{self._count}"

    def _define(self, value: Value, expression: str) -> str:
        self._names[value] = self._fresh()
        return f"const vector {self._names[value]} = {expression};"

    def lines(self, steps: Sequence[Step], loops: Sequence[Loop] = ()) -> Iterator[str]:
        for step in steps:
            if isinstance(step, Constant):
                yield self._define(step.result, f"splat32({step.word})")
            elif isinstance(step, Load):
                yield self._define(
                    step.result, self._dialect.loads[step.kind].format(_address(step, loops))
                )
            elif isinstance(step, Store):
                yield self._dialect.stores[step.kind].format(
                    _address(step, loops), self._names[step.value]
                )
            elif isinstance(step, Compute):
                yield from self._compute(step)
            elif isinstance(step, Mark):
                yield f"/* end of {step.label} */"
            else:
                index = _INDICES[len(loops)]
                yield from [f"/* {step.label} */"] * bool(step.label) + ["ROLLED"]
                yield f"for (size_t {index} = 0; {index} < {step.count}; {index}++) {{"
                yield from (f"    {line}" for line in self.lines(step.body, [*loops, step]))
                yield "}"

    def _compute(self, step: Compute) -> Iterator[str]:
        operation = step.operation
        assert isinstance(operation, Intrinsic)
        operands = (str(x) if isinstance(x, int) else self._names[x] for x in step.operands)
        names = dict(zip(operation.parameters, operands, strict=True))
        for line in operation.lines:
            target, expression = line.split(" = ")
            expression = re.sub(r"\b(?=\w+_\w+\()", self._dialect.prefix, expression).format(
                **names
            )
            names[target.strip("{}")] = name = self._fresh()
            yield f"const vector {name} = {expression};"
        self._names.update(zip(step.results, (names[r] for r in operation.results), strict=True))


def _address(step: Load | Store, loops: Sequence[Loop]) -> str:
    buffer = step.pointer.buffer
    terms = [buffer.name] + [str(step.offset // buffer.kind.size)] * bool(step.offset)
    for index, loop in zip(_INDICES, loops, strict=False):
        if stride := loop.strides.get(step.pointer):
            terms.append(f"{stride // buffer.kind.size} * {index}")
    return " + ".join(terms)


def source(title: str, proofs: Sequence[Proof], dialect: Dialect = AVX2) -> str:
    """Only a Proof can be printed, so no unchecked kernel is ever emitted."""
    lines = [f"/* {title}", f" * {NOTICE} */", '#include "kernels.h"', ""]
    lines += ['#include "vector.h"']
    for kernel in (proof.kernel for proof in proofs):
        body = []
        for table in kernel.tables:
            words = wrap(", ".join(map(str, table.words or ())), 96)
            lines += ["", f"static const int32_t {table.name}_data[] LINE_ALIGNED = {{"]
            lines += [*(f"    {row}" for row in words), "};"]
            body += [f"const int32_t *{table.name} = opaque({table.name}_data);"]
        body += [f"{b.kind.c_type} {b.name}[{b.count}] LINE_ALIGNED;" for b in kernel.scratch]
        body += _Function(dialect).lines(kernel.body)
        lines += ["", prototype(kernel) + " {", *(f"    {line}" for line in body), "}"]
    return "\n".join(lines) + "\n"
