"""The text of a Thumb-2 assembly file: framing, namespacing and instruction alignment."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from anyring.generator.core.header import NOTICE, in_ascii
from anyring.generator.targets.m4.unwinding import Frame

_CONDITION = "eq|ne|cs|hs|cc|lo|mi|pl|vs|vc|hi|ls|ge|lt|gt|le"
_HAS_NARROW_FORM = re.compile(
    r"(?:(?:ldr|str)(?:s?[bh])?|ldm|stm|push|pop|cmp|cmn|tst|[su]xt[bh]|rev|rev16|b"
    r"|(?:add|sub|mov|mvn|and|orr|eor|bic|adc|sbc|rsb|lsl|lsr|asr|ror)s?)"
    rf"(?:{_CONDITION})?"
)
_ALWAYS_NARROW = re.compile(r"it[te]{0,3}|bx|blx|cbn?z|nop")
# These have only a wide form, and Clang refuses `.w` with them.
_ALWAYS_WIDE = re.compile(r"#-\d+\]|\]!|\], #|^(adc|sbc)\w* \w+, \w+, #")
# Clang wants all three operands of these.
_TWO_OPERANDS = re.compile(r"^((?:add|sub|adc|sbc|rsb|and|orr|eor|bic)s?) (\w+), #")
_WORDS_PER_LINE, _NOTE_COLUMN = 8, 40


def _comment(text: str) -> list[str]:
    return [f"// {line}".rstrip() for line in in_ascii(text).splitlines()]


class Listing:
    """Collects one .S file, and beside it the file that a build with no FPU includes.

    An instruction is 32 bits wide unless it is written with `.n` or has no wide form. The chip
    stalls on a run of three wide instructions off a word boundary, so such a run is refused.
    """

    def __init__(
        self,
        title: str,
        header: str | None = "namespace.h",
        macro: str = "NAMESPACE",
        has_fpu: bool = True,
    ) -> None:
        """Without a header, names stand as they are."""
        self.has_fpu, self._macro = has_fpu, macro if header else None
        self._lines = _comment(f"{title}\n{NOTICE}")
        self._off_boundary, self._split_run, self._labels = False, 0, 0
        self._frame, self._has_functions, self._may_use_fpu = Frame(), False, False
        if has_fpu:
            self._lines += ["", f'#include "{header}"', ""] if header else [""]
            self._lines += ["    .syntax unified", "    .thumb", "    .cfi_sections .debug_frame"]
            about = (
                "This has the functions that park words in the FPU, for a build with none. They\n"
            )
            about += "park them on the stack. The .S file of the same name includes it."
            self._twin = Listing(f"{title}\n{about}", header, macro, has_fpu=False)

    def symbol(self, name: str) -> str:
        return f"{self._macro}({name})" if self._macro else name

    def directive(self, line: str) -> None:
        """A line that emits no instruction."""
        self._lines.append(line)

    def conditional(self, line: str) -> None:
        """#if, #else or #endif, for the functions of both files."""
        self._lines.append(line)
        self._twin._lines.append(line)

    def remark(self, text: str) -> None:
        """A comment outside any function."""
        self._lines += ["", *_comment(text)]

    def require_dsp(self) -> None:
        advice = "this code needs the DSP instructions of a Cortex-M4, M7 or M33"
        self._lines += ["#ifndef __ARM_FEATURE_DSP", f'#error "{advice}"', "#endif"]

    def comment(self, text: str) -> None:
        self._lines += [f"    // {line}".rstrip() for line in text.splitlines()]

    def emit(self, *instructions: str, note: str = "") -> None:
        for written in instructions:
            if written[0] == "v" and not self._may_use_fpu:
                raise ValueError(f"this function has no form without an FPU: {written}")
            instruction = _TWO_OPERANDS.sub(r"\1 \2, \2, #", written)
            mnemonic, _, operands = instruction.partition(" ")
            if mnemonic.endswith(".n") or _ALWAYS_NARROW.fullmatch(mnemonic):
                self._off_boundary, self._split_run = not self._off_boundary, 0
            else:
                if _HAS_NARROW_FORM.fullmatch(mnemonic) and not _ALWAYS_WIDE.search(instruction):
                    mnemonic += ".w"
                self._split_run += self._off_boundary
                if self._split_run >= 3:
                    raise ValueError(f"third wide instruction off a word boundary: {instruction}")
            line = f"    {mnemonic} {operands}".rstrip()
            self._lines.append(f"{line:{_NOTE_COLUMN}} // {in_ascii(note)}" if note else line)
            if directives := self._frame.describe(instruction):
                self._lines.append(f"    {'; '.join(directives)}")

    def new_label(self) -> str:
        self._labels += 1
        return f".L{self._labels}" if self.has_fpu else f".Lno_fpu{self._labels}"

    def label(self, name: str | None = None) -> str:
        """Place a branch target on a word boundary, and return its name."""
        name = name or self.new_label()
        if self._off_boundary:
            self.emit("nop")
        self._frame.end_epilogue()
        self._lines.append(f"{name}:")
        return name

    @contextmanager
    def function(self, name: str, contract: str) -> Iterator[None]:
        """A function in a section of its own. The body saves its registers and returns."""
        symbol, self._has_functions = self.symbol(name), True
        self.remark(contract)
        self._lines += [f'    .section .text.{name}, "ax", %progbits', "    .balign 4"]
        self._lines += [f"    .global {symbol}", f"    .type {symbol}, %function", f"{symbol}:"]
        self._off_boundary, self._split_run, self._frame = False, 0, Frame()
        self._lines.append("    .cfi_startproc")
        yield
        if self._lines[-1].startswith("    .cfi_"):  # for code after the return, which there is not
            self._lines.pop()
        self._lines += ["    .cfi_endproc", f"    .size {symbol}, . - {symbol}"]

    def with_and_without_fpu(self, name: str, contract: str) -> Iterator[Listing]:
        """For a function that parks words. Write its body into each listing that this yields."""
        self._lines += ["", "#ifdef __ARM_FP"]
        self._may_use_fpu = True
        with self.function(name, contract):
            yield self
        self._may_use_fpu = False
        self._lines.append("#endif")
        with self._twin.function(name, contract):
            yield self._twin

    def table(self, name: str, about: str, words: Sequence[int], section: str = "rodata") -> None:
        """Local 32-bit constants. Section "data" puts them in SRAM, for secrets to index. Such a
        table is aligned to its size, so that it never lies across two banks."""
        flags, alignment = (
            ("aw", 4 << (len(words) - 1).bit_length()) if section == "data" else ("a", 4)
        )
        self.remark(about)
        self._lines += [
            f'    .section .{section}.{name}, "{flags}", %progbits',
            f"    .balign {alignment}",
        ]
        self._lines += [f"    .type {name}, %object", f"{name}:"]
        for start in range(0, len(words), _WORDS_PER_LINE):
            self._lines.append(
                "    .word " + ", ".join(map(str, words[start : start + _WORDS_PER_LINE]))
            )
        self._lines.append(f"    .size {name}, . - {name}")

    def load_address(self, register: str, symbol: str) -> None:
        self.emit(f"movw {register}, #:lower16:{symbol}", f"movt {register}, #:upper16:{symbol}")

    def files(self, stem: str) -> dict[str, str]:
        if not self._twin._has_functions:
            return {f"{stem}.S": _text(self._lines)}
        other = f"{stem}_no_fpu.h"
        inclusion = ["", "#ifndef __ARM_FP", f'#include "{other}"', "#endif"]
        return {f"{stem}.S": _text(self._lines + inclusion), other: _text(self._twin._lines)}


def _text(lines: Sequence[str]) -> str:
    return "\n".join(lines) + "\n"
