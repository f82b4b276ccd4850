"""The frame of a file of C that stands alone, whether it has words or vectors."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from anyring.generator.core.check import Proof
from anyring.generator.core.header import NOTICE, comment, contract, prototype
from anyring.generator.core.ir import Kernel
from anyring.generator.core.notes import legend
from anyring.generator.targets import wiping
from anyring.generator.targets.c_function import CFunction
from anyring.generator.targets.shared_text import shared_text

_SOME_ARE_UNUSED = """\
#if defined(__GNUC__)
#pragma GCC diagnostic ignored "-Wunused-function"
#endif"""


def functions(
    proofs: Sequence[Proof], printer: Callable[[Kernel], CFunction], wipes: bool = False
) -> str:
    """Only a Proof can be printed, so no unchecked kernel is ever emitted."""
    parts = [comment(legend(proofs))]
    for proof in proofs:
        function = printer(proof.kernel)
        about = comment("\n".join([contract(proof), *function.notes.roots()]))
        parts += function.tables()
        if wipes:
            parts.append(wiping.wrapped(proof.kernel, about, function.body()))
        else:
            parts.append(f"{about}\n{prototype(proof.kernel)} {{\n{function.body()}\n}}")
    return "\n\n".join(parts)


def standing_alone(
    title: str, header: str, name: str, parts: Sequence[str], wipes: bool, preamble: str = ""
) -> str:
    """`name` sets its symbols apart from another file's."""
    head = "\n".join([comment(f"{title}\n{NOTICE}"), f'#include "{header}"', preamble]).strip()
    namespace = f"#define anyring_NAMESPACE(name) {name}_##name"
    shared = [namespace, _SOME_ARE_UNUSED, shared_text("base/target.h", "base/ct.h")]
    if wipes:
        shared += wiping.support()
    return "\n\n".join([head, *shared, *parts]) + "\n"
