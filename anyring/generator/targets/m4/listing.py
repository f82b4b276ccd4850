"""The text of a Thumb-2 assembly file: framing, namespacing and instruction alignment."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from anyring.generator.core.header import NOTICE, in_ascii
from anyring.generator.targets.m4.no_fpu import StackSlots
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
_WORDS_PER_LINE = 8


class Listing:
    """Collects one .S file.

    An instruction is 32 bits wide unless it is written with `.n` or has no wide form. The chip
    stalls on a run of three wide instructions off a word boundary, so such a run is refused.
    """

    def __init__(
        self, title: str, header: str | None = "namespace.h", macro: str = "NAMESPACE"
    ) -> None:
        """Without a header, names stand as they are."""
        self._macro = macro if header else None
        self._lines = [
            *(f"// {line}".rstrip() for line in in_ascii(title).splitlines()),
            f"// {NOTICE}",
            "",
            *([f'#include "{header}"', ""] if header else []),
            "    .syntax unified",
            "    .thumb",
            "    .cfi_sections .debug_frame",
        ]
        self._off_boundary = False
        self._split_run = 0
        self._labels = 0
        self._frame = Frame()
        self._uses_fpu = False
        self._script: list[tuple[str, str]] = []  # the function so far, as it is without an FPU

    def symbol(self, name: str) -> str:
        return f"{self._macro}({name})" if self._macro else name

    def directive(self, line: str) -> None:
        """A line that emits no instruction."""
        self._lines.append(line)

    def require_dsp(self) -> None:
        advice = "this code needs the DSP instructions of a Cortex-M4, M7 or M33"
        self._lines += ["#ifndef __ARM_FEATURE_DSP", f'#error "{advice}"', "#endif"]

    def comment(self, text: str) -> None:
        self._lines += [f"    // {line}".rstrip() for line in text.splitlines()]
        self._script.append(("comment", text))

    def emit(self, *instructions: str, without_fpu: Sequence[str] | None = None) -> None:
        """A `vmov` needs no other form. `without_fpu` stands in for any other use of the FPU."""
        others = instructions if without_fpu is None else without_fpu
        self._script += [("instruction", each) for each in others]
        self._uses_fpu |= any(each.startswith("v") for each in instructions)
        self._write(*instructions)

    def _write(self, *instructions: str) -> None:
        for written in instructions:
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
            self._lines.append(f"    {mnemonic} {operands}".rstrip())
            if directives := self._frame.describe(instruction):
                self._lines.append(f"    {'; '.join(directives)}")

    def new_label(self) -> str:
        self._labels += 1
        return f".L{self._labels}"

    def label(self, name: str | None = None) -> str:
        """Place a branch target on a word boundary, and return its name."""
        name = name or self.new_label()
        if self._off_boundary:
            self._write("nop")
        self._script.append(("label", name))
        self._frame.end_epilogue()
        self._lines.append(f"{name}:")
        return name

    @contextmanager
    def function(
        self,
        name: str,
        contract: str,
        *,
        exported: bool = True,
        without_fpu: Callable[[], None] | None = None,
    ) -> Iterator[None]:
        """A function in a section of its own. The body saves its registers and returns.

        A body that uses the FPU gets a twin for builds with none. That is what `without_fpu`
        emits, or else the same instructions with the parked values on the stack.
        """
        symbol = self.symbol(name) if exported else name
        self._lines += ["", *(f"// {line}".rstrip() for line in contract.splitlines())]
        self._lines += [f'    .section .text.{name}, "ax", %progbits', "    .balign 4"]
        self._lines += [f"    .global {symbol}"] * exported
        self._lines += [f"    .type {symbol}, %function", f"{symbol}:"]
        start, self._uses_fpu, self._script = len(self._lines), False, []
        with self._body():
            yield
        if self._uses_fpu:
            self._lines.insert(start, "#ifdef __ARM_FP")
            self._lines.append("#else")
            with self._body():
                (without_fpu or self._replay)()
            self._lines.append("#endif")
        self._lines.append(f"    .size {symbol}, . - {symbol}")

    @contextmanager
    def _body(self) -> Iterator[None]:
        self._off_boundary, self._split_run, self._frame = False, 0, Frame()
        self._lines.append("    .cfi_startproc")
        yield
        if self._lines[-1].startswith("    .cfi_"):  # for code after the return, which there is not
            self._lines.pop()
        self._lines.append("    .cfi_endproc")

    def _replay(self) -> None:
        script = list(self._script)
        slots = StackSlots(text for kind, text in script if kind == "instruction")
        for kind, text in script:
            if kind == "instruction":
                self._write(*slots.rewrite(text))
            elif kind == "label":
                self.label(text)
            else:
                self.comment(text)

    def table(self, name: str, about: str, words: Sequence[int], section: str = "rodata") -> None:
        """Local 32-bit constants. Section "data" puts them in SRAM, for secrets to index. Such a
        table is aligned to its size, so that it never lies across two banks."""
        flags, alignment = (
            ("aw", 4 << (len(words) - 1).bit_length()) if section == "data" else ("a", 4)
        )
        self._lines += ["", *(f"// {line}" for line in about.splitlines())]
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

    def text(self) -> str:
        return "\n".join(self._lines) + "\n"
