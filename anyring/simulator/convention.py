"""Holds assembly to the calling convention, in both directions.

At every call of a global function, to or from assembly, the saved registers must come back
unchanged, and every scratch register but the result comes back overwritten.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from anyring.simulator.core import Core, Fault
from anyring.simulator.image import Function


def _junk(core: Core, names: list[str]) -> list[tuple[int, int]]:
    numbers = map(core.architecture.register_number, names)
    return [(number, 0xDEAD_0000 + number) for number in numbers]


def fill_registers(core: Core) -> None:
    """Gives each register a value of its own, the same before every call."""
    kinds = core.architecture
    core.engine.reg_write_batch(_junk(core, [*kinds.arguments[:2], *kinds.scratch, *kinds.saved]))


def enforce(core: Core) -> None:
    image, saved = core.image, [*core.architecture.saved, "sp"]
    numbers = [core.architecture.register_number(name) for name in saved]
    scratch_junk = _junk(core, core.architecture.scratch)
    ours = [function for function in image.functions if not _is_in_c_library(function)]
    lines = image.source_lines([function.start for function in ours])
    assembly = {
        function.name
        for function, line in zip(ours, lines, strict=True)
        if line.partition(":")[0].lower().endswith(".s")
    }

    def enter(function: Function) -> Callable[[], None] | None:
        if not {function.name, image.function_at(core.read("lr") - 2)} & assembly:
            return None  # between two C functions, the compiler may know better
        return partial(leave, function, core.engine.reg_read_batch(numbers))

    def leave(function: Function, before: tuple[int, ...]) -> None:
        after = core.engine.reg_read_batch(numbers)
        if changed := [name for name, a, b in zip(saved, before, after, strict=True) if a != b]:
            raise Fault(f"{function.name} does not preserve {', '.join(changed)}")
        core.engine.reg_write_batch(scratch_junk)

    for function in image.functions if assembly else ():
        if function.is_global and not function.name.startswith("__"):
            core.watch(function, partial(enter, function))


def _is_in_c_library(function: Function) -> bool:
    return function.name.startswith(("__", "mem", "str"))
