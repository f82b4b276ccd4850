"""Decodes Thumb-2, and says which registers give an instruction's address or its division."""

from __future__ import annotations

from dataclasses import dataclass

import capstone
from capstone import CsInsn, arm

LOADS = {arm.ARM_INS_LDR, arm.ARM_INS_LDRB, arm.ARM_INS_LDRH, arm.ARM_INS_LDRSB,
         arm.ARM_INS_LDRSH, arm.ARM_INS_VLDR}  # fmt: skip
STORES = {arm.ARM_INS_STR, arm.ARM_INS_STRB, arm.ARM_INS_STRH, arm.ARM_INS_VSTR}
PAIRS = {arm.ARM_INS_LDRD, arm.ARM_INS_STRD}
STACK_MULTIPLES = ("push", "pop", "vpush", "vpop")
BASED_MULTIPLES = ("ldm", "stm", "vldm", "vstm")


@dataclass(frozen=True)
class Access:
    """The lowest address that an instruction touches is base + (index << shift) + offset."""

    base: str | None
    index: str | None = None
    shift: int = 0
    offset: int = 0
    needs_alignment: bool = False
    moves_stack: bool = False  # as push does, so it may start below the stack pointer


def decode(code: bytes, start: int) -> list[CsInsn]:
    decoder = capstone.Cs(capstone.CS_ARCH_ARM, capstone.CS_MODE_THUMB | capstone.CS_MODE_MCLASS)
    decoder.detail = True
    return list(decoder.disasm(code, start))


def transferred_words(this: CsInsn) -> int:
    """How many words a multi-word load or store moves, and 0 for any other instruction."""
    if this.id in PAIRS:
        return 2
    if not this.mnemonic.startswith(STACK_MULTIPLES + BASED_MULTIPLES):
        return 0
    moved = this.operands[this.mnemonic.startswith(BASED_MULTIPLES) :]
    return sum(2 if this.reg_name(operand.reg).startswith("d") else 1 for operand in moved)


def access_of(this: CsInsn) -> Access | None:
    if this.mnemonic.startswith(STACK_MULTIPLES):
        return Access("sp", needs_alignment=True, moves_stack=True)
    if this.mnemonic.startswith(BASED_MULTIPLES):
        base = this.reg_name(this.operands[0].reg)
        offset = -4 * transferred_words(this) if "mdb" in this.mnemonic else 0
        return Access(base, None, 0, offset, True, base == "sp" and this.writeback)
    if "[" not in this.op_str:
        return None
    operand = next((each for each in this.operands if each.type == arm.ARM_OP_MEM), None)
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
        needs_alignment=this.id in PAIRS or this.mnemonic.startswith("v"),
        moves_stack=base == "sp" and this.writeback,
    )


def division_operands(this: CsInsn) -> tuple[str, str] | None:
    if this.id not in (arm.ARM_INS_SDIV, arm.ARM_INS_UDIV):
        return None
    return this.reg_name(this.operands[-2].reg), this.reg_name(this.operands[-1].reg)
