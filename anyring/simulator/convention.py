"""Holds assembly to the calling convention, in both directions.

At every call of a global function, to or from assembly, the saved registers and the FPU's modes
must come back unchanged, and every scratch register but the result comes back overwritten.
Assembly must call C with an aligned stack.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import partial

from anyring.simulator.core import Core, Fault
from anyring.simulator.image import Function

JUNK = 0xDEAD_0000
FP_MODES = "the FPU's modes, such as that of rounding"


def junk_in(core: Core, register: str) -> int:
    return JUNK + core.architecture.register_number(register)


def _junk(core: Core, names: Sequence[str]) -> list[tuple[int, int]]:
    return [(core.architecture.register_number(name), junk_in(core, name)) for name in names]


def fill_registers(core: Core) -> None:
    """Gives each register a value of its own, the same before every call."""
    kinds = core.architecture
    core.engine.reg_write_batch(_junk(core, [*kinds.arguments[:2], *kinds.scratch, *kinds.saved]))


class Convention:
    """Tuned code may have a convention of its own between its assembly functions. Without
    `within_assembly`, only calls between C and assembly are held to the standard one."""

    def __init__(self, core: Core) -> None:
        self.overwrites, self.within_assembly = True, True
        self.has_overwritten = self.has_overwritten_in_assembly = False
        self.on_breach: Callable[[Function, list[str]], None] = _stop
        self.on_misalignment: Callable[[Function], None] = _stop_for_alignment
        # Whether the call of this function, which is now starting, may keep its scratch registers.
        self.spares: Callable[[Function], bool] = lambda function: False
        self._core, kinds = core, core.architecture
        self._saved = [*kinds.saved, "sp", FP_MODES]
        self._numbers = [kinds.register_number(name) for name in [*kinds.saved, "sp", kinds.modes]]
        self._junk: dict[tuple[Function, bool], list[tuple[int, int]]] = {}
        self._held: set[Function] = set()
        self._calls = 0
        self._blamed: dict[tuple[str, int], int] = {}  # a register and its value: at which call
        places = core.image.places(function.start for function in core.image.functions)
        sources = {function: places[function.start][-1] for function in core.image.functions}
        self._library = {each for each, place in sources.items() if place.is_in_toolchain}
        self._assembly = {
            each.name
            for each, place in sources.items()
            if place.file.lower().endswith(".s") and each not in self._library
        }
        for function, place in sources.items() if self._assembly else ():
            # The compiler's helpers, such as __aeabi_uldivmod, have conventions of their own.
            is_helper = function.name.startswith("__") and (place.is_in_toolchain or not place.file)
            if function.is_global and not is_helper:
                self.hold(function)

    def hold(self, function: Function) -> None:
        """Also for a C function that is called from outside, as it may have inline assembly."""
        if function not in self._held:
            self._held.add(function)
            self._core.watch(function, partial(self._enter, function))

    def _enter(self, function: Function) -> Callable[[], None] | None:
        call = self._core.read("lr") - 2
        from_assembly = self._core.image.function_at(call) in self._assembly
        to_assembly = function.name in self._assembly
        is_outermost = not self._core.image.is_code(call)
        if not (from_assembly or to_assembly or is_outermost):
            return None  # between two C functions, the compiler may know better
        if from_assembly and to_assembly and not self.within_assembly:
            return None
        before = self._read_saved()
        alignment = 2 * self._core.architecture.word_bytes
        if from_assembly and not to_assembly and before["sp"] % alignment:
            self.on_misalignment(function)
        overwrites = self.overwrites and not self.spares(function)
        self._calls += 1
        return partial(self._leave, function, self._calls, before, overwrites, from_assembly)

    def _leave(
        self,
        function: Function,
        call: int,
        before: dict[str, int],
        overwrites: bool,
        from_asm: bool,
    ) -> None:
        """Only the innermost culprit is blamed, and not each function that passed its value on."""
        changed = [each for each in self._read_saved().items() if each[1] != before[each[0]]]
        if own := [each for each in changed if self._blamed.get(each, 0) <= call]:
            self._blamed |= dict.fromkeys(own, call)
            self.on_breach(function, [name for name, _ in own])
        if overwrites:
            self.has_overwritten = True
            self.has_overwritten_in_assembly |= from_asm
            if (key := (function, from_asm)) not in self._junk:
                self._junk[key] = _junk(self._core, self._free_after(*key))
            self._core.engine.reg_write_batch(self._junk[key])

    def _read_saved(self) -> dict[str, int]:
        values = self._core.engine.reg_read_batch(self._numbers)
        saved = dict(zip(self._saved, values, strict=True))
        saved[FP_MODES] &= self._core.architecture.mode_bits
        return saved

    def _free_after(self, function: Function, called_from_assembly: bool) -> list[str]:
        """The scratch registers that do not hold this function's result."""
        kinds = self._core.architecture
        integers, floats = kinds.arguments[:2], kinds.float_results
        if not called_from_assembly:  # a compiler keeps nothing in any that might
            taken = [*integers, *floats]
        elif self._core.image.is_aarch64:
            taken = integers
        elif prototype := self._core.image.prototypes.at(function.start):
            words = math.ceil(prototype.result.bytes / kinds.word_bytes)
            taken = integers[:words] + ([] if prototype.result.is_integer else floats[:words])
        elif function in self._library and function.name.startswith("mem"):
            taken = integers[:1]
        else:
            taken = integers
        return [name for name in [*integers, *kinds.scratch] if name not in taken]


def describe_breach(function: Function, registers: Sequence[str]) -> str:
    return f"{function.name} does not preserve {', '.join(registers)}"


def describe_misalignment(function: Function) -> str:
    return f"{function.name} is called with a stack that is not aligned to two words"


def _stop(function: Function, registers: list[str]) -> None:
    raise Fault(describe_breach(function, registers))


def _stop_for_alignment(function: Function) -> None:
    raise Fault(describe_misalignment(function))
