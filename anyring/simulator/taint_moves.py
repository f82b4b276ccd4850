"""The moves between shadows that taint.c carries out, and that each rule is written in.

A shadow has a set bit wherever the value may depend on a secret. A move reads two slots. It shifts
the shadow of `second`, masks it with `keep`, combines it with that of `first`, and replaces the
`written` bits of `target`.
"""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

ALL = 0xFFFF_FFFF

# Slots 0 to 15 are r0 to r15.
SP, LR, PC = 13, 14, 15
S0 = 16
FLAGS, FPSCR, RESULT, OPERAND, ADDRESS, NOWHERE, PUBLIC = range(S0 + 32, S0 + 39)
SLOTS = 64

# FLAGS is laid out as the APSR is.
N, Z, C, V, Q, GE = 1 << 31, 1 << 30, 1 << 29, 1 << 28, 1 << 27, 0xF << 16
NZCV = N | Z | C | V


class Operation(IntEnum):
    MERGE = 0  # a bit is secret if it is in either operand
    CARRY = 1  # and so is every bit above it
    LANES = 2  # and so is its whole lane, of `detail` bits
    AND = 3  # unless it meets a public zero; `detail` inverts the first (1) or second (2) value
    SHIFT_BY = 4  # `first`, shifted by the value of `second`
    LOAD = 5  # `detail` bytes, from `amount` bytes past the instruction's address
    STORE = 6
    REPORT = 7  # the Leak in `detail`, if an operand is secret
    DECLASSIFY = 8  # the value of `second` counts the bytes, at the value of `first`
    REFUSE = 9


class Shift(IntEnum):
    LSL = 0
    LSR = 1
    ASR = 2
    ROR = 3


class Leak(IntEnum):
    BRANCH = 0
    CONDITION = 1
    DIVISION = 2
    FLASH_ADDRESS = 3  # a rule reports this one, and taint.c tells the two apart
    RAM_ADDRESS = 4
    NO_RULE = 5


class Move(NamedTuple):
    operation: Operation
    target: int = NOWHERE
    first: int = PUBLIC
    second: int = PUBLIC
    shift: Shift = Shift.LSL
    amount: int = 0
    keep: int = ALL
    written: int = ALL
    detail: int = 0


def copy(
    target: int,
    source: int,
    shift: Shift = Shift.LSL,
    amount: int = 0,
    *,
    keep: int = ALL,
    written: int = ALL,
) -> Move:
    return Move(Operation.MERGE, target, PUBLIC, source, shift, amount, keep, written)


def spread(
    target: int,
    first: int,
    second: int = PUBLIC,
    *,
    lane: int = 32,
    keep: int = ALL,
    written: int = ALL,
) -> Move:
    """One secret bit makes its whole lane secret."""
    return Move(Operation.LANES, target, first, second, keep=keep, written=written, detail=lane)


def report(leak: Leak, first: int, second: int = PUBLIC) -> Move:
    return Move(Operation.REPORT, NOWHERE, first, second, detail=leak)
