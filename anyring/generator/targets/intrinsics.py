"""Writes checked kernels as C with intrinsics, for any vector target."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from anyring.generator.core.check import Proof
from anyring.generator.core.header import NOTICE, comment, kernel_header
from anyring.generator.core.ir import Buffer, Load, Store, Vector
from anyring.generator.core.operation import Operation
from anyring.generator.targets import c_file
from anyring.generator.targets.c_function import CFunction

# For speed alone: a compiler that sees a table's contents builds them from immediates.
_HINTS = """\
#include <stddef.h>
#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define anyring_LINE_ALIGNED __attribute__((aligned(64)))
#define anyring_ROLLED _Pragma("GCC unroll 1")
static inline const void *anyring_opaque(const void *table) {
    __asm__("" : "+r"(table));
    return table;
}
#else
#define anyring_LINE_ALIGNED
#define anyring_ROLLED
#define anyring_opaque(table) table
#endif

static inline int32_t anyring_word(const void *bytes) {
    int32_t word;
    __builtin_memcpy(&word, bytes, sizeof word);
    return word;
}"""


class VectorFunction(CFunction):
    """On the `vector` type and the helpers of a back end's vector.h."""

    index_type, before_loop = "size_t", ("ROLLED",)

    def type_of(self, is_wide: bool) -> str:
        return "vector"

    def table_declaration(self, table: Buffer) -> str:
        return f"{table.kind.c_type} {table.name}_data[] LINE_ALIGNED"

    def declarations(self) -> Iterator[str]:
        for table in self.kernel.tables:
            yield f"const {table.kind.c_type} *{table.name} = opaque({table.name}_data);"
        for buffer in self.kernel.scratch:
            yield f"{buffer.kind.c_type} {buffer.name}[{buffer.count}] LINE_ALIGNED;"

    def constant(self, word: str) -> str:
        return f"splat{8 * self.kernel.lane.size}({word})"

    def load(self, step: Load, address: str) -> str:
        assert isinstance(step.kind, Vector)
        return step.kind.load.format(address=address)

    def store(self, step: Store, address: str, value: str) -> str:
        assert isinstance(step.kind, Vector)
        return step.kind.store.format(address=address, value=value)

    def code(self, operation: Operation) -> Sequence[str]:
        return operation.code


def _lanes(proofs: Sequence[Proof]) -> str:
    widths = sorted({8 * proof.kernel.lane.size for proof in proofs})
    return f"R is 2 to the bits of a lane, which has {' or '.join(map(str, widths))}."


def source(title: str, proofs: Sequence[Proof], header: str = "kernels.h") -> str:
    head = comment(f"{title}\n{_lanes(proofs)}\n{NOTICE}")
    includes = f'#include "{header}"\n\n#include "vector.h"'
    return f"{head}\n{includes}\n\n{c_file.functions(proofs, VectorFunction)}\n"


def vector_files(
    title: str, proofs: Sequence[Proof], macros: Mapping[str, int] | None = None
) -> dict[str, str]:
    header = kernel_header("kernels.h", proofs, macros or {})
    return {"kernels.c": source(title, proofs), "kernels.h": header}


def standalone_source(
    preamble: str,
    macros: Mapping[str, str],
    title: str,
    header: str,
    proofs: Sequence[Proof],
    *,
    wipes: bool = False,
) -> str:
    """The macros stand in for vector.h. They get a prefix, since a kernel may have any name."""
    names = "|".join(head.partition("(")[0] for head in macros)
    own = re.compile(rf"\b({names}|opaque|ROLLED|LINE_ALIGNED)\b")

    class Prefixed(VectorFunction):
        def tables(self) -> Iterator[str]:
            return (x.replace("LINE_ALIGNED", "anyring_LINE_ALIGNED") for x in super().tables())

        def body(self) -> str:
            return own.sub(r"anyring_\1", super().body())

    code = c_file.functions(proofs, Prefixed, wipes)
    used = (head for head in macros if f"anyring_{head.partition('(')[0]}" in code)
    parts = [_HINTS, "\n".join(f"#define anyring_{head} {macros[head]}" for head in used), code]
    name, title = proofs[0].kernel.name, f"{title}\n{_lanes(proofs)}"
    return c_file.standing_alone(title, header, name, parts, wipes, preamble)
