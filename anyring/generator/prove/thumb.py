"""What the Thumb-2 instructions of the generator's operations compute.

A register holds a signed word. The arithmetic is that of integers, so it runs on numbers, on arrays
of them, and on the symbolic integers about which the tests ask Z3.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any

from anyring.generator.core.bounds import centre, require
from anyring.generator.core.integers import WORD
from anyring.generator.core.ir import Kernel, Load, Store
from anyring.generator.prove.templates import Templates

Integer = Any
Formula = Callable[..., Integer]


def signed(x: Integer) -> Integer:
    return centre(x, WORD)


def lanes(word: Integer, bits: int) -> list[Integer]:
    return [centre(word >> k, 1 << bits) for k in range(0, 32, bits)]


def joined(parts: Sequence[Integer]) -> Integer:
    bits = 32 // len(parts)
    return sum((part % (1 << bits)) << (k * bits) for k, part in enumerate(parts))


def half(word: Integer, letter: str) -> Integer:
    return lanes(word, 16)["bt".index(letter)]


def dot(a: Integer, b: Integer, order: int = 1, sign: int = 1) -> Integer:
    (a0, a1), (b0, b1) = lanes(a, 16), lanes(b, 16)[::order]
    return a0 * b0 + sign * (a1 * b1)


def in_lanes(bits: int, sign: int) -> Formula:
    return lambda a, b: joined(
        [x + sign * y for x, y in zip(lanes(a, bits), lanes(b, bits), strict=True)]
    )


def of_halves(x: str, y: str) -> Formula:
    return lambda a, b, total=0: half(a, x) * half(b, y) + total


def of_word_and_half(y: str) -> Formula:
    return lambda a, b, total=0: ((a * half(b, y)) >> 16) + total


def saturated(bits: int, a: Integer) -> Integer:
    most = (1 << bits) - 1
    return (a & -(a > 0) & -(a < most)) + most * (a >= most)


SHIFTS: dict[str, Formula] = {
    "lsl": lambda a, k: a << k,
    "lsr": lambda a, k: (a % WORD) >> k,
    "asr": lambda a, k: a >> k,
    "ror": lambda a, k: ((a % WORD) >> k) + (a << (32 - k)),
}
ONE_RESULT: dict[str, Formula] = {
    **SHIFTS,
    "mov": lambda a: a,
    "mvn": lambda a: ~a,
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "rsb": lambda a, b: b - a,
    "and": lambda a, b: a & b,
    "bic": lambda a, b: a & ~b,
    "orr": lambda a, b: a | b,
    "mul": lambda a, b: a * b,
    "mla": lambda a, b, total: total + a * b,
    "mls": lambda a, b, total: total - a * b,
    "smmul": lambda a, b: (a * b) >> 32,
    **dict.fromkeys(("smmulr", "smmlar"), lambda a, b, c=0: ((a * b + (1 << 31)) >> 32) + c),
    **{f"{kind}{x}{y}": of_halves(x, y) for kind in ("smul", "smla") for x in "bt" for y in "bt"},
    **{f"{kind}{y}": of_word_and_half(y) for kind in ("smulw", "smlaw") for y in "bt"},
    **dict.fromkeys(("smuad", "smlad"), lambda a, b, total=0: dot(a, b) + total),
    **dict.fromkeys(("smuadx", "smladx"), lambda a, b, total=0: dot(a, b, order=-1) + total),
    "smusd": lambda a, b: dot(a, b, sign=-1),
    "uadd16": in_lanes(16, 1),
    **dict.fromkeys(("usub16", "ssub16"), in_lanes(16, -1)),
    **dict.fromkeys(("usub8", "ssub8"), in_lanes(8, -1)),
    "pkhbt": lambda a, b: joined([a, b >> 16]),
    "pkhtb": lambda a, b: joined([b, a >> 16]),
    "ubfx": lambda a, position, width: (a >> position) % (1 << width),
    "sbfx": lambda a, position, width: centre(a >> position, 1 << width),
    "uxtb16": lambda a: a & 0x00FF00FF,
    "sxtb16": lambda a: joined(lanes(a, 8)[::2]),
    "sxtab16": lambda a, b: in_lanes(16, 1)(a, joined(lanes(b, 8)[::2])),
    "usat": saturated,
}
TWO_RESULTS: dict[str, Formula] = {
    "smull": lambda low, high, a, b: a * b,
    "umull": lambda low, high, a, b: (a % WORD) * (b % WORD),
    "smlal": lambda low, high, a, b: low % WORD + (high << 32) + a * b,
    "umaal": lambda low, high, a, b: low % WORD + high % WORD + (a % WORD) * (b % WORD),
}
WITH_CARRY: dict[str, Formula] = {
    "adds": lambda a, b, carry: a + b,
    "subs": lambda a, b, carry: a - b + WORD,
    "adc": lambda a, b, carry: a + b + carry,
    "sbc": lambda a, b, carry: a - b + carry - 1,
}


def _execute(line: str, registers: dict[str, Any]) -> None:
    """The carry, and the flags that `sel` reads, are kept among the registers."""
    mnemonic, *fields = re.split(r",? ", line)
    names = [x for x in fields if x not in SHIFTS]
    values: list[Integer] = [
        signed(int(x[1:], 0)) if x[0] == "#" else registers.get(x) for x in names
    ]
    if shift := next((x for x in fields if x in SHIFTS), None):
        values[-2:] = [signed(SHIFTS[shift](*values[-2:]))]
    operands = values[1:]
    if mnemonic == "sel" or mnemonic.startswith("sm"):  # their meanings above take 2 or 3 operands
        takes_three = re.match("smla|smmla|smull", mnemonic)
        require(len(operands) == (3 if takes_three else 2), f"this form is not modelled: {line}")
    require(mnemonic not in SHIFTS or names[-1][0] == "#", f"this form is not modelled: {line}")
    if mnemonic in TWO_RESULTS:
        result = TWO_RESULTS[mnemonic](*values)
        registers[names[1]] = signed(result >> 32)
    elif mnemonic in WITH_CARRY:
        result = WITH_CARRY[mnemonic](*(x % WORD for x in operands), registers.get("carry"))
        if mnemonic.endswith("s"):
            registers["carry"] = result >> 32
    elif mnemonic == "sel":
        mask = signed(joined([-flag for flag in registers["GE"]]))
        result = (operands[0] & mask) | (operands[1] & ~mask)
    else:
        result = ONE_RESULT[mnemonic](*operands)
    if mnemonic == "uadd16":
        sums = zip(*(lanes(x, 16) for x in operands), strict=True)
        registers["GE"] = [(x % 65536 + y % 65536) >> 16 for x, y in sums]
    elif re.fullmatch(r"[us](add|sub)(8|16)", mnemonic):
        registers["GE"] = None  # not modelled
    registers[names[0]] = signed(result)


class _OnePass(Templates):
    def __init__(self, words: Sequence[Integer]) -> None:
        super().__init__()
        self._words, self.stored = words, list[Integer]()

    def load(self, step: Load, offset: int) -> None:
        self.values[step.result] = [self._words[offset // 4]]

    def store(self, step: Store, offset: int) -> None:
        self.stored.append(self.values[step.value][0])

    def execute(self, mnemonic: str, operands: str, registers: dict[str, Any]) -> None:
        _execute(f"{mnemonic} {operands}", registers)


def stored_by(kernel: Kernel, words: Sequence[Integer]) -> list[Integer]:
    """For a kernel that reads these words, and writes others in order."""
    walker = _OnePass(words)
    walker.run(kernel.body)
    return walker.stored
