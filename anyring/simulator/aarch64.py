"""An Armv8.0-A core that runs functions of a static Linux program. Its cost is in instructions."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from typing import Any

import capstone
import unicorn
from capstone import CsInsn
from unicorn import arm64_const

from anyring.simulator.architecture import (
    READ_EXECUTE,
    READ_WRITE,
    TRANSLATION_BYTES,
    Access,
    Architecture,
)
from anyring.simulator.image import Image

PAGE = 1 << 16
THREAD = 0x7000_0000  # a page for the C library's thread-local variables
ADDRESS = re.compile(r"\[(x\d+|sp)(?:, (?:#(\S+?)|([wx]\d+)(?:, \w+(?: #(\d))?)?))?\](!|,)?")


class AArch64(Architecture):
    word_bytes, mode_bit, return_instruction = 8, 0, bytes.fromhex("c0035fd6")
    arguments = [f"x{i}" for i in range(8)]
    saved = [*(f"x{i}" for i in range(19, 30)), *(f"d{i}" for i in range(8, 16))]
    scratch = [*(f"x{i}" for i in range(2, 19)), *(f"q{i}" for i in (*range(8), *range(16, 32)))]
    modes, mode_bits = "fpcr", 0x07C0_0000

    def engine(self, image: Image) -> Any:
        engine = unicorn.Uc(unicorn.UC_ARCH_ARM64, unicorn.UC_MODE_ARM)
        engine.ctl_set_cpu_model(arm64_const.UC_CPU_ARM64_A72)
        engine.ctl_set_tcg_buffer_size(TRANSLATION_BYTES)
        for span, writable in image.spans:
            start, stop = span.start // PAGE * PAGE, math.ceil(span.stop / PAGE) * PAGE
            engine.mem_map(start, stop - start, READ_WRITE if writable else READ_EXECUTE)
        engine.mem_map(THREAD, PAGE, READ_WRITE)
        engine.reg_write(arm64_const.UC_ARM64_REG_TPIDR_EL0, THREAD + PAGE // 2)
        return engine

    def register_number(self, name: str) -> int:
        return int(getattr(arm64_const, f"UC_ARM64_REG_{name.upper()}"))

    def decode(self, code: bytes, start: int) -> list[CsInsn]:
        decoder = capstone.Cs(capstone.CS_ARCH_ARM64, capstone.CS_MODE_ARM)
        decoder.detail = True
        return list(decoder.disasm(code, start))

    def costs(self, block: Sequence[CsInsn]) -> tuple[int, int, int]:
        return len(block), 0, 0

    def is_call(self, this: CsInsn) -> bool:
        return this.mnemonic in ("bl", "blr")

    def access_of(self, this: CsInsn) -> Access | None:
        found = ADDRESS.search(this.op_str)
        if not found:
            return None
        base, offset, index, shift, writeback = found.groups()
        moves_stack = base == "sp" and bool(writeback)
        return Access(base, index, int(shift or 0), int(offset or "0", 0), False, moves_stack)
