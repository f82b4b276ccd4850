"""Runs Thumb-2 on terms: a result is the instruction's name, applied to what it read.

Only moves, memory, and the sums that pointers and counters need are interpreted. So two equal terms
are equal numbers, whatever the other instructions do. All that is needed of those is what they read
and write.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Sequence
from functools import cache
from typing import NamedTuple

from anyring.errors import Failure
from anyring.generator.core.integers import WORD

# A value below WORD is a known number, and any other names a term.
Byte = int | tuple[int, int]  # a number, or a term and which of its bytes
Registers = dict[str, int]

# By the operands that each takes: w is written, r is read, x is both, # is an immediate, o is a
# register or an immediate, and s is like o, but a register may be shifted. No other form is known.
_NAMES_BY_FORM = {
    "w s": "mov mvn sxtb16 uxtb16",
    "x #": "movt",
    "w r s": "adc add adds and bic eor orr pkhbt pkhtb rsb sbc sub subs sxtab16",
    "w r o": "asr lsl lsr ror",
    "w # s": "usat",
    "w r r": """mul sadd16 sel smmul smmulr smuad smuadx smulbb smulbt smultb smultt smulwb smulwt
        smusd ssub16 ssub8 uadd16 usub16 usub8""",
    "w r r r": "mla mls smlabb smlabt smlad smladx smlatb smlatt smlawb smlawt smmla smmlar",
    "w r # #": "sbfx ubfx",
    "x r # #": "bfi",
    "w w r r": "smull umull",
    "x x r r": "smlal umlal umaal",
}
_FORMS = {name: form.split() for form, names in _NAMES_BY_FORM.items() for name in names.split()}
_PATTERNS = dict.fromkeys("wrx", r"\w+") | {"#": r"#-?(0x[0-9a-fA-F]+|\d+)"}
_PATTERNS |= dict.fromkeys("os", "|".join((_PATTERNS["r"], _PATTERNS["#"])))
_READS_FLAGS = {"adc": "NZCV", "sbc": "NZCV", "sel": "GE"}
_WRITES_FLAGS = dict.fromkeys(("adds", "subs"), "NZCV")
_WRITES_FLAGS |= dict.fromkeys(("sadd16", "ssub16", "ssub8", "uadd16", "usub16", "usub8"), "GE")
_SAME_AS = {"addw": "add", "subw": "sub", "movw": "mov", "vmov": "mov"}
_KNOWN: dict[str, Callable[[int, int], int]] = {
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "subs": lambda a, b: a - b,
    "movt": lambda old, top: (old & 0xFFFF) | (top << 16),
}
_SHIFT = re.compile(r"(lsl|lsr|asr|ror) #(\w+)")


class Calculation(NamedTuple):
    """An instruction that touches no memory. An int among what it reads is an immediate."""

    name: str
    shift: tuple[str, int] | None
    writes: tuple[str, ...]
    reads: tuple[str | int, ...]


@cache
def calculation(mnemonic: str, operands: str) -> Calculation:
    name, fields = _SAME_AS.get(mnemonic, mnemonic), operands.split(", ")
    form, shift = _FORMS.get(name, []), None
    if form[-1:] == ["s"] and (match := _SHIFT.fullmatch(fields[-1])):
        fields.pop()
        shift = (match[1], int(match[2], 0)) if int(match[2], 0) else None
    roles = list(zip(form, fields, strict=False))
    written = [field for role, field in roles if role in "wx"]
    fits = len(form) == len(fields) and all(re.fullmatch(_PATTERNS[r], f) for r, f in roles)
    if not fits or len(set(written)) < len(written):
        raise Failure(f"what `{mnemonic} {operands}` reads and writes is not known")
    read = [field for role, field in roles if role != "w"]
    reads = [int(field[1:], 0) % WORD if field[0] == "#" else field for field in read]
    if name in ("lsl", "lsr", "asr") and reads[1] == 0:  # which an assembler writes as a move
        name, reads = "mov", reads[:1]
    flags_read, flags_written = (
        [t[name]] if name in t else [] for t in (_READS_FLAGS, _WRITES_FLAGS)
    )
    return Calculation(name, shift, (*written, *flags_written), (*reads, *flags_read))


class Terms:
    """Gives equal terms one number."""

    def __init__(self) -> None:
        self._numbers: dict[Hashable, int] = {}
        self._constants: set[int] = set()

    def is_constant(self, value: int) -> bool:
        """A number, or what one instruction made of numbers."""
        return value < WORD or value in self._constants

    def named(self, *parts: Hashable) -> int:
        return self._numbers.setdefault(parts, WORD + len(self._numbers))

    def unique(self) -> int:
        return self.named("unique", len(self._numbers))

    def calculate(self, step: Calculation, registers: Registers) -> None:
        """The register "nonzero" holds the last result that set the flags, for a branch."""
        read = [x if isinstance(x, int) else registers[x] for x in step.reads]
        is_known = step.name in _KNOWN and len(read) == 2 and max(read) < WORD
        if step.name == "mov" and not step.shift:
            registers[step.writes[0]] = read[0]
        elif is_known and not step.shift:
            registers[step.writes[0]] = _KNOWN[step.name](*read) % WORD
            if step.name == "subs":
                registers["NZCV"] = self.named("flags", *read)
        else:
            for k, name in enumerate(step.writes):
                registers[name] = self.named(step.name, step.shift, k, *read)
        if max(read) < WORD:
            self._constants.update(registers[name] for name in step.writes)
        if step.name in ("adds", "subs"):
            registers["nonzero"] = registers[step.writes[0]]

    def joined(self, parts: Sequence[Byte], is_signed: bool) -> int:
        """What a load of these bytes gives."""
        numbers = [part for part in parts if isinstance(part, int)]
        if len(numbers) == len(parts):
            return int.from_bytes(bytes(numbers), "little", signed=is_signed) % WORD
        if isinstance(parts[0], tuple) and parts == split(parts[0][0], 4):
            return parts[0][0]
        return self.named("load", is_signed and len(parts) < 4, *parts)


def split(value: int, size: int) -> list[Byte]:
    """What a store of this value writes."""
    return [(value >> (8 * k)) & 255 if value < WORD else (value, k) for k in range(size)]
