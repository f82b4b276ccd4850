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


class Convention:
    """Tuned code may have a convention of its own between its assembly functions. Without
    `within_assembly`, only calls between C and assembly are held to the standard one."""

    def __init__(self, core: Core) -> None:
        self.is_enforced, self.within_assembly = True, True
        self.has_overwritten = False
        self.on_breach: Callable[[Function, list[str]], None] = _stop
        self.spared: set[str] = set()  # with their callees
        self._core, self._saved = core, [*core.architecture.saved, "sp"]
        self._numbers = [core.architecture.register_number(name) for name in self._saved]
        self._scratch_junk = _junk(core, core.architecture.scratch)
        ours = [function for function in core.image.functions if not _is_in_c_library(function)]
        places = core.image.places(function.start for function in ours)
        self._assembly = {
            each.name for each in ours if places[each.start][0].file.lower().endswith(".s")
        }
        for function in core.image.functions if self._assembly else ():
            if function.is_global and not function.name.startswith("__"):
                core.watch(function, partial(self._enter, function))

    def _enter(self, function: Function) -> Callable[[], None] | None:
        name_at = self._core.image.function_at
        call = self._core.read("lr") - 2
        sides = [name in self._assembly for name in (name_at(call), function.name)]
        is_outermost = not self._core.image.is_code(call)
        if not (self.is_enforced and (any(sides) or is_outermost)):
            return None  # between two C functions, the compiler may know better
        if all(sides) and not self.within_assembly:
            return None
        if self.spared and self.spared & {function.name, *map(name_at, self._core.callers())}:
            return None
        return partial(self._leave, function, self._core.engine.reg_read_batch(self._numbers))

    def _leave(self, function: Function, before: tuple[int, ...]) -> None:
        after = self._core.engine.reg_read_batch(self._numbers)
        changed = [name for name, a, b in zip(self._saved, before, after, strict=True) if a != b]
        if changed:
            self.on_breach(function, changed)
        self.has_overwritten = True
        self._core.engine.reg_write_batch(self._scratch_junk)


def describe_breach(function: Function, registers: list[str]) -> str:
    return f"{function.name} does not preserve {', '.join(registers)}"


def _stop(function: Function, registers: list[str]) -> None:
    raise Fault(describe_breach(function, registers))


def _is_in_c_library(function: Function) -> bool:
    return function.name.startswith(("__", "mem", "str"))
