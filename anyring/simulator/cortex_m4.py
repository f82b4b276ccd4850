"""The Cortex-M4, with the STM32F407's memory and whatever else an image was linked for."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import capstone
import unicorn
from capstone import CsInsn, arm
from unicorn import arm_const

from anyring.simulator import timing
from anyring.simulator.architecture import (
    READ,
    READ_EXECUTE,
    READ_WRITE,
    TRANSLATION_BYTES,
    Access,
    Architecture,
)
from anyring.simulator.image import Image

FLASH, FLASH_BYTES = 0x0800_0000, 1 << 20
RAM, RAM_BYTES = 0x2000_0000, 128 << 10
MOST_KIB = 14 << 10  # of RAM or flash, for an image that was linked for more than those
PAGE = 1 << 12
PRELOADS = (arm.ARM_INS_PLD, arm.ARM_INS_PLI)


def decoder() -> Any:
    """A fresh one, since each remembers the `it` block that it stopped in."""
    return capstone.Cs(capstone.CS_ARCH_ARM, capstone.CS_MODE_THUMB | capstone.CS_MODE_MCLASS)


def ram_bytes(image: Image) -> int:
    """hal/sim/platform.mk defines the symbol."""
    return max(RAM_BYTES, min(image.symbols.get("simulated_ram_kib", 0), MOST_KIB) << 10)


def _pages(span: range) -> range:
    return range(span.start // PAGE, math.ceil(span.stop / PAGE))


def _memory_map(image: Image) -> Iterator[tuple[int, int, int]]:
    """The start, size and rights of each region."""
    rights = dict.fromkeys(_pages(range(FLASH, FLASH + FLASH_BYTES)), READ_EXECUTE)
    rights |= dict.fromkeys(_pages(range(RAM, RAM + ram_bytes(image))), READ_WRITE)
    spans = [(span, READ_WRITE if writable else READ_EXECUTE) for span, writable in image.spans]
    spans += [(span, READ_EXECUTE) for span in image.code]
    spans += [(range(at, at + len(data)), READ) for at, data in image.stored.items()]
    for span, needed in spans:
        for page in _pages(span):
            rights[page] = rights.get(page, 0) | needed
    # Neighbouring pages have the same distance from their place in the sorted list.
    runs = groupby(enumerate(sorted(rights)), lambda pair: (pair[1] - pair[0], rights[pair[1]]))
    for (_, granted), run in runs:
        pages = [page for _, page in run]
        yield pages[0] * PAGE, len(pages) * PAGE, granted


class CortexM4(Architecture):
    word_bytes, mode_bit, return_instruction = 4, 1, bytes.fromhex("7047")
    arguments = ["r0", "r1", "r2", "r3"]
    saved = [*(f"r{i}" for i in range(4, 12)), *(f"s{i}" for i in range(16, 32))]
    scratch = ["r2", "r3", "r12", *(f"s{i}" for i in range(16))]
    float_results = [f"s{i}" for i in range(8)]  # up to a structure of four doubles
    modes, mode_bits = "fpscr", 0x07C0_0000

    def engine(self, image: Image) -> Any:
        engine = unicorn.Uc(unicorn.UC_ARCH_ARM, unicorn.UC_MODE_THUMB)
        engine.ctl_set_cpu_model(arm_const.UC_CPU_ARM_CORTEX_M4)
        engine.ctl_set_tcg_buffer_size(TRANSLATION_BYTES)
        for start, size, rights in _memory_map(image):
            engine.mem_map(start, size, rights)
        return engine

    def register_number(self, name: str) -> int:
        return int(getattr(arm_const, f"UC_ARM_REG_{name.upper()}"))

    def decode(self, code: bytes, start: int) -> list[CsInsn]:
        detailed = decoder()
        detailed.detail = True
        return list(detailed.disasm(code, start))

    def costs(self, block: Sequence[CsInsn]) -> tuple[int, int, int]:
        """In modelled cycles."""
        cycles = timing.block_cycles(block)
        return cycles, timing.landing_cycles(block[0]), timing.leaving_cycles(block[-1])

    def is_call(self, this: CsInsn) -> bool:
        return this.id in (arm.ARM_INS_BL, arm.ARM_INS_BLX)

    def access_of(self, this: CsInsn) -> Access | None:
        if this.mnemonic.startswith(timing.STACK_MULTIPLES):
            offset = -4 * timing.transferred_words(this) if "push" in this.mnemonic else 0
            return Access("sp", None, 0, offset, needs_alignment=True, moves_stack=True)
        if this.mnemonic.startswith(timing.BASED_MULTIPLES):
            base = this.reg_name(this.operands[0].reg)
            offset = -4 * timing.transferred_words(this) if "mdb" in this.mnemonic else 0
            return Access(base, None, 0, offset, True, base == "sp" and this.writeback)
        operands = this.operands if "[" in this.op_str and this.id not in PRELOADS else ()
        operand = next((each for each in operands if each.type == arm.ARM_OP_MEM), None)
        if operand is None:
            return None
        base, index = (this.reg_name(number) for number in (operand.mem.base, operand.mem.index))
        if base == "pc" and not index:
            return None  # a literal, whose address is fixed
        return Access(
            None if base == "pc" else base,
            index,
            operand.shift.value,
            0 if "]," in this.op_str else operand.mem.disp,
            needs_alignment=this.id in timing.PAIRS or this.mnemonic.startswith("v"),
            moves_stack=base == "sp" and this.writeback,
        )
