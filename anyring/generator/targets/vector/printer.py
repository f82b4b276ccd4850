"""Writes checked kernels as C with intrinsics, on the `vector` type of the back end's vector.h.

An operation's code is lines of the form `{name} = expression`.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from anyring.generator.core.check import Proof
from anyring.generator.core.header import NOTICE, c_array, comment, kernel_header, prototype
from anyring.generator.core.ir import Compute, Kernel, Kind, Load, Store, Value, Vector
from anyring.generator.targets.c_function import CFunction


class LaneFunction(CFunction):
    index_type, before_loop = "size_t", ("ROLLED",)

    def __init__(self, lane: Kind) -> None:
        super().__init__()
        self._splat = f"splat{8 * lane.size}"

    def _define(self, value: Value, expression: str) -> str:
        self.names[value] = self.fresh()
        return f"const vector {self.names[value]} = {expression};"

    def constant(self, value: Value, word: str) -> Iterator[str]:
        yield self._define(value, f"{self._splat}({word})")

    def access(self, step: Load | Store, address: str) -> str:
        assert isinstance(step.kind, Vector)
        if isinstance(step, Load):
            return self._define(step.result, step.kind.load.format(address=address))
        return step.kind.store.format(address=address, value=self.names[step.value]) + ";"

    def compute(self, step: Compute) -> Iterator[str]:
        operation = step.operation
        operands = (str(x) if isinstance(x, int) else self.names[x] for x in step.operands)
        names = dict(zip(operation.parameters, operands, strict=True))
        for line in operation.code:
            target, expression = line.split(" = ")
            name = self.fresh()
            yield f"const vector {name} = {expression.format(**names)};"
            names[target.strip("{}")] = name
        self.names.update(zip(step.results, (names[r] for r in operation.results), strict=True))


def table_lines(kernel: Kernel) -> Iterator[str]:
    for table in kernel.tables:
        yield c_array(f"{table.kind.c_type} {table.name}_data[] LINE_ALIGNED", table.words or ())


def body_lines(kernel: Kernel) -> Iterator[str]:
    yield from (f"const {t.kind.c_type} *{t.name} = opaque({t.name}_data);" for t in kernel.tables)
    yield from (f"{b.kind.c_type} {b.name}[{b.count}] LINE_ALIGNED;" for b in kernel.scratch)
    yield from LaneFunction(kernel.lane).lines(kernel.body)


def source(title: str, proofs: Sequence[Proof], header: str = "kernels.h") -> str:
    """Only a Proof can be printed, so no unchecked kernel is ever emitted."""
    lines = [comment(f"{title}\n{NOTICE}"), f'#include "{header}"', "", '#include "vector.h"']
    for kernel in (proof.kernel for proof in proofs):
        lines += [line for table in table_lines(kernel) for line in ("", table)]
        lines += ["", prototype(kernel) + " {", *(f"    {x}" for x in body_lines(kernel)), "}"]
    return "\n".join(lines) + "\n"


def vector_files(
    title: str, proofs: Sequence[Proof], macros: Mapping[str, int] | None = None
) -> dict[str, str]:
    header = kernel_header("kernels.h", proofs, macros or {})
    return {"kernels.c": source(title, proofs), "kernels.h": header}
