"""Rewrites a function that parks integers in the FPU's registers, to use the stack instead."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from anyring.generator.targets.m4.unwinding import Frame

_PARK = re.compile(r"vmov (s\d+), (r\d+|lr)")
_FETCH = re.compile(r"vmov (r\d+|lr), (s\d+)")
_SAVE = re.compile(r"v(push|pop) \{s16-s\d+\}")
_ON_STACK = re.compile(r".*\bsp, #(\d+)\]?")
FARTHEST = 4095  # that ldr reaches from sp


class StackSlots:
    """The slots lie between the registers that the function pushes first and the rest of its frame,
    so no offset from sp changes. It may take no argument from the stack."""

    def __init__(self, instructions: Iterable[str]) -> None:
        names = (found[1] for line in instructions if (found := _PARK.fullmatch(line)))
        self._slots = {name: 4 * place for place, name in enumerate(dict.fromkeys(names))}
        self._bytes = -(-4 * len(self._slots) // 8) * 8
        self._frame, self._bottom = Frame(), 0  # the depth of the lowest slot

    def rewrite(self, instruction: str) -> Iterator[str]:
        for line in self._lines(instruction):
            self._frame.describe(line)
            yield line

    def _lines(self, instruction: str) -> Iterator[str]:
        if not self._bottom and instruction.startswith("push"):
            yield from (instruction, f"sub sp, sp, #{self._bytes}")
            self._bottom = self._frame.depth
        elif instruction.startswith("pop") and "pc" in instruction:
            yield from (f"add sp, sp, #{self._bytes}", instruction)
        elif park := _PARK.fullmatch(instruction):
            yield f"str {park[2]}, {self._address(park[1])}"
        elif fetch := _FETCH.fullmatch(instruction):
            yield f"ldr {fetch[1]}, {self._address(fetch[2])}"
        elif instruction.startswith("v") or self._reaches_past_slots(instruction):
            if not _SAVE.fullmatch(instruction):
                raise ValueError(f"cannot do this without an FPU: {instruction}")
        else:
            yield instruction

    def _reaches_past_slots(self, instruction: str) -> bool:
        found = _ON_STACK.fullmatch(instruction) if instruction.endswith("]") else None
        return bool(found and int(found[1]) >= self._frame.depth - self._bottom)

    def _address(self, name: str) -> str:
        offset = self._frame.depth - self._bottom + self._slots[name]
        if not self._bottom or offset > FARTHEST:
            raise ValueError(f"without an FPU, {name} would lie out of reach")
        return f"[sp, #{offset}]"
