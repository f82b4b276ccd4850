"""Holds assembly to the calling convention, in both directions.

At every call of a global function, to or from assembly, the saved registers must come back
unchanged, and every scratch register but the result comes back overwritten.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from anyring.simulator.core import Core, Fault, register_number
from anyring.simulator.image import Function

SAVED = [*(f"r{i}" for i in range(4, 12)), *(f"s{i}" for i in range(16, 32)), "sp"]
SCRATCH = ["r2", "r3", "r12", *(f"s{i}" for i in range(16))]  # r0 and r1 may hold a result
_SAVED_NUMBERS = [register_number(name) for name in SAVED]


def _junk(names: list[str]) -> list[tuple[int, int]]:
    return [(register_number(name), 0xDEAD_0000 + register_number(name)) for name in names]


_SCRATCH_JUNK, _ALL_JUNK = _junk(SCRATCH), _junk(["r0", "r1", *SCRATCH, *SAVED[:-1]])


def fill_registers(core: Core) -> None:
    """Gives each register a value of its own, the same before every call."""
    core.engine.reg_write_batch(_ALL_JUNK)


def enforce(core: Core) -> None:
    image = core.image
    lines = image.source_lines([function.start for function in image.functions])
    assembly = [
        function
        for function, line in zip(image.functions, lines, strict=True)
        if line.partition(":")[0].lower().endswith(".s") and not _is_in_c_library(function)
    ]
    names = {function.name for function in assembly}

    def enter(function: Function) -> Callable[[], None] | None:
        if function.name not in names and image.function_at(core.read("lr") - 2) not in names:
            return None  # between two C functions, the compiler may know better
        return partial(leave, function, core.engine.reg_read_batch(_SAVED_NUMBERS))

    def leave(function: Function, before: tuple[int, ...]) -> None:
        after = core.engine.reg_read_batch(_SAVED_NUMBERS)
        if changed := [name for name, a, b in zip(SAVED, before, after, strict=True) if a != b]:
            raise Fault(f"{function.name} does not preserve {', '.join(changed)}")
        core.engine.reg_write_batch(_SCRATCH_JUNK)

    for function in image.functions if assembly else ():
        if function.is_global and not function.name.startswith("__"):
            core.watch(function, partial(enter, function))


def _is_in_c_library(function: Function) -> bool:
    return function.name.startswith(("__", "mem", "str"))
