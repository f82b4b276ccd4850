"""Tells a debugger, at each instruction, where a function's frame and saved registers are."""

from __future__ import annotations

import re

_BY_LIST = re.compile(r"(v?push|v?pop) \{(.*)\}")
_BY_CONSTANT = re.compile(r"(add|sub)w? sp, (?:sp, )?#(\w+)")
_BY_TRANSFER = re.compile(r".*\[sp(?:, #(-?\w+)\]!|\], #(-?\w+))")
_OTHERWISE = re.compile(r"(?!cmp|str|v?stm|v?ldm)\S+ sp,.*|\S+ sp!.*")
_PRESERVED = {*(f"r{i}" for i in range(4, 12)), "lr", *(f"s{i}" for i in range(16, 32))}
_FIRST_DOUBLE = 256  # DWARF's number for d0, which is s0 and s1


class Frame:
    """Follows one function from top to bottom. A branch must not cross a change of sp, but for one
    from the body to code that lies after the return."""

    def __init__(self) -> None:
        self.depth = 0  # bytes below the caller's sp
        self._saved: dict[str, int] = {}  # how far below the caller's sp each was first pushed
        self._before_epilogue: tuple[int, dict[str, int]] | None = None

    def end_epilogue(self) -> None:
        """What was released so far was not on the way to a return."""
        self._before_epilogue = None

    def describe(self, instruction: str) -> list[str]:
        """The directives that follow it."""
        plain = re.sub(r"^(\w+)\.[nw] ", r"\1 ", instruction)
        listed = _BY_LIST.fullmatch(plain)
        registers = _registers(listed[2]) if listed else []
        growth = 4 * len(registers) * (1 if "push" in plain else -1) if listed else _growth(plain)
        if "pc" in registers or plain == "bx lr":
            return self._after_return()
        if growth >= 0:
            self.end_epilogue()
        elif not self._before_epilogue:
            self._before_epilogue = self.depth, dict(self._saved)
        depth, saved = self.depth + growth, dict(self._saved)
        for place, name in enumerate(registers if growth > 0 else ()):
            if name in _PRESERVED:
                saved.setdefault(name, depth - 4 * place)
        return self._become(depth, {name: at for name, at in saved.items() if at <= depth})

    def _after_return(self) -> list[str]:
        state, self._before_epilogue = self._before_epilogue, None
        return self._become(*state) if state else []

    def _become(self, depth: int, saved: dict[str, int]) -> list[str]:
        lines = [f".cfi_def_cfa_offset {depth}"] if depth != self.depth else []
        changes = [
            f".cfi_offset {number}, -{saved[name]}" if name in saved else f".cfi_restore {number}"
            for name in {**self._saved, **saved}
            if (name in saved) != (name in self._saved) and (number := _dwarf_name(name))
        ]
        self.depth, self._saved = depth, saved
        return lines + changes


def _growth(instruction: str) -> int:
    if constant := _BY_CONSTANT.fullmatch(instruction):
        return int(constant[2], 0) * (1 if constant[1] == "sub" else -1)
    if transfer := _BY_TRANSFER.fullmatch(instruction):
        return -int(transfer[1] or transfer[2], 0)
    if _OTHERWISE.fullmatch(instruction):
        raise ValueError(f"cannot describe to a debugger how this moves sp: {instruction}")
    return 0


def _registers(listing: str) -> list[str]:
    """ "r4-r6, lr" gives r4, r5, r6 and lr. A double register gives its two single ones."""
    names = []
    for part in listing.split(", "):
        if found := re.fullmatch(r"([rsd])(\d+)(?:-[rsd](\d+))?", part):
            kind, first, last = found[1], int(found[2]), int(found[3] or found[2])
            if kind == "d":
                kind, first, last = "s", 2 * first, 2 * last + 1
            names += [f"{kind}{number}" for number in range(first, last + 1)]
        else:
            names.append(part)
    return names


def _dwarf_name(name: str) -> str:
    """Single registers are described in pairs, so an odd one has no name."""
    if not name.startswith("s"):
        return name
    pair, is_odd = divmod(int(name[1:]), 2)
    return "" if is_odd else str(_FIRST_DOUBLE + pair)
