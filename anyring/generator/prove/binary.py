"""Proves that a Cortex-M4 binary stores what its kernel's checked operations store.

Both run on the same symbolic arguments: the operations from their templates, with no registers and
no scheduling, and the binary from its disassembly. docs/proofs.md has the argument.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Protocol

from capstone import CS_ARCH_ARM, CS_MODE_MCLASS, CS_MODE_THUMB, CS_OPT_SYNTAX_NOREGNAME, Cs

from anyring.errors import Failure
from anyring.generator.core.check import Proof
from anyring.generator.core.integers import WORD
from anyring.generator.core.ir import S8, S16, Buffer, Kernel, Load, Store, executed
from anyring.generator.prove.templates import Templates
from anyring.generator.prove.terms import Byte, Registers, Terms, calculation, split

_ARGUMENTS, _PITCH, _STACK_TOP = 0x4000_0000, 1 << 24, 0x7000_0000  # clear of any program
_SP, _LR, _PC = "r13", "r14", "r15"
_ALIASES = {"sb": "r9", "sl": "r10", "fp": "r11", "ip": "r12", "sp": _SP, "lr": _LR, "pc": _PC}
_PRESERVED = [*(f"r{k}" for k in range(4, 12)), _SP, *(f"s{k}" for k in range(16, 32))]
_SHIFTS = ("lsl", "lsr", "asr", "ror")
_ACCESS = re.compile(r"v?(ldr|str)(s?)([bh]?)")
_ADDRESS = re.compile(r"(\w+), \[(\w+)(?:, #(-?\w+))?\](!)?(?:, #(-?\w+))?")
_MOST_STEPS_TO_WIPE = 99  # besides scratch, which steps have filled
_MOST_INSTRUCTIONS_A_STEP = 20  # beyond this many for each of the kernel's, it is not that kernel


class Image(Protocol):
    """A linked program."""

    @property
    def symbols(self) -> Mapping[str, int]: ...

    @property
    def running(self) -> Mapping[int, bytes]:
        """Its bytes, by the address at which they run."""


def _arguments(kernel: Kernel, terms: Terms) -> dict[Buffer, list[Byte]]:
    return {
        each.buffer: [(terms.named("input", k, at), 0) for at in range(_size(each.buffer))]
        for k, each in enumerate(kernel.arguments)
    }


def _size(buffer: Buffer) -> int:
    return buffer.count * buffer.kind.size


class _Operations(Templates):
    def __init__(self, kernel: Kernel, terms: Terms) -> None:
        super().__init__()
        self._terms, self.arguments = terms, _arguments(kernel, terms)
        self._memory = dict(self.arguments)
        for buffer in kernel.scratch:
            self._memory[buffer] = [(terms.unique(), 0)] * _size(buffer)
        for table in kernel.tables:
            self._memory[table] = [x for word in table.words or () for x in split(word % WORD, 4)]
        self.flags = {name: terms.unique() for name in ("NZCV", "GE")}

    def number(self, word: int) -> int:
        return word % WORD

    def load(self, step: Load, offset: int) -> None:
        parts = self._memory[step.pointer.buffer][offset : offset + step.kind.size]
        self.values[step.result] = [self._terms.joined(parts, is_signed=step.kind in (S8, S16))]

    def store(self, step: Store, offset: int) -> None:
        parts = split(self.values[step.value][0], step.kind.size)
        self._memory[step.pointer.buffer][offset : offset + len(parts)] = parts

    def execute(self, mnemonic: str, operands: str, registers: Registers) -> None:
        self._terms.calculate(calculation(mnemonic, operands), registers)


class _Binary:
    def __init__(self, kernel: Kernel, terms: Terms, image: Image, has_fpu: bool) -> None:
        self._terms, self._image, self.arguments = terms, image, _arguments(kernel, terms)
        floating = [f"s{k}" for k in range(32 if has_fpu else 0)]
        names = [*(f"r{k}" for k in range(15)), *floating, "NZCV", "GE"]
        self._operand_names = set(names)
        self.registers: Registers = {name: terms.unique() for name in [*names, "nonzero"]}
        self.registers |= {f"r{k}": _ARGUMENTS + k * _PITCH for k in range(len(self.arguments))}
        self.registers[_SP] = _STACK_TOP
        self._areas = list(self.arguments.values())
        self._entry = dict(self.registers)
        self._stack: dict[int, Byte] = {}
        self._released: dict[int, Byte] = {}  # below sp, where an interrupt may write
        self._decoder = Cs(CS_ARCH_ARM, CS_MODE_THUMB | CS_MODE_MCLASS)
        self._decoder.syntax = CS_OPT_SYNTAX_NOREGNAME
        self._decoded: dict[int, tuple[int, str, str]] = {}

    def run(self, address: int, most: int) -> None:
        """Until it returns."""
        registers, entry = self.registers, self._entry
        for _ in range(most):
            size, mnemonic, operands = self._decode(address)
            registers[_PC], bottom = address + size, registers[_SP]
            try:
                self._execute(mnemonic, operands)
                self._release(bottom)
            except Failure as error:
                raise Failure(f"`{mnemonic} {operands}` at {address:#x}: {error}") from None
            if (address := registers[_PC]) >= WORD:
                break
        changed = [name for name in _PRESERVED if registers.get(name) != entry.get(name)]
        if address != entry[_LR] or changed:
            raise Failure("it does not return with the caller's registers")

    def _release(self, bottom: int) -> None:
        if (top := self._known(_SP)) % 4 or not 0 <= _STACK_TOP - top < _PITCH:
            raise Failure("sp is unaligned, or outside the stack")
        for address in range(bottom, top):
            if address in self._stack:
                self._released[address] = self._stack.pop(address)

    def require_wiped(self) -> None:
        """All that it leaves behind is a constant, or was in a register of the caller's."""
        callers = set(self._entry.values())

        def is_harmless(value: int) -> bool:
            return value in callers or self._terms.is_constant(value)

        for name, value in self.registers.items():
            if not is_harmless(value):
                raise Failure(f"it leaves data in {name}")
        for address, byte in self._released.items():
            if isinstance(byte, tuple) and not is_harmless(byte[0]):
                raise Failure(f"it leaves data on the stack, {_STACK_TOP - address} bytes down")

    def _program(self, address: int, size: int) -> bytes:
        for start, data in self._image.running.items():
            if 0 <= address - start < len(data):
                return data[address - start : address - start + size]
        raise Failure(f"{address:#x} is in no argument, frame or table")

    def _decode(self, address: int) -> tuple[int, str, str]:
        if address not in self._decoded:
            found = next(self._decoder.disasm_lite(self._program(address, 4), address, 1), None)
            if found is None:
                raise Failure(f"there is no instruction at {address:#x}")
            _, size, mnemonic, text = found
            operands = re.sub(r"\w+", lambda word: _ALIASES.get(word[0], word[0]), text)
            self._require_known_registers(mnemonic.removesuffix(".w"), operands)
            self._decoded[address] = size, mnemonic.removesuffix(".w"), operands
        return self._decoded[address]

    def _require_known_registers(self, mnemonic: str, operands: str) -> None:
        """A double register is two single ones, and pc is only modelled as a return."""
        for name in re.findall(r"\b[a-z]\w*", operands):
            is_return = name == _PC and mnemonic == "pop"
            if name not in self._operand_names and name not in _SHIFTS and not is_return:
                raise Failure(f"`{mnemonic} {operands}`: {name} is not modelled")

    def _execute(self, mnemonic: str, operands: str) -> None:
        if match := _ACCESS.fullmatch(mnemonic):
            size = {"b": 1, "h": 2, "": 4}[match[3]]
            self._access(match[1] == "ldr", bool(match[2]), size, operands)
        elif mnemonic in ("push", "vpush"):
            for name in reversed(operands.strip("{}").split(", ")):
                self._access(False, False, 4, f"{name}, [{_SP}, #-4]!")
        elif mnemonic in ("pop", "vpop"):
            for name in operands.strip("{}").split(", "):
                self._access(True, False, 4, f"{name}, [{_SP}], #4")
            if _PC in operands and self.registers[_PC] != self._entry[_LR]:
                raise Failure("it does not return with the caller's registers")
        elif mnemonic == "bne":
            if self._known("nonzero"):
                self.registers[_PC] = int(operands[1:], 0)
        elif mnemonic != "nop":
            self._terms.calculate(calculation(mnemonic, operands), self.registers)

    def _known(self, name: str) -> int:
        if self.registers[name] >= WORD:
            raise Failure("an address or a branch depends on data")
        return self.registers[name]

    def _access(self, is_load: bool, is_signed: bool, size: int, operands: str) -> None:
        if not (match := _ADDRESS.fullmatch(operands)):
            raise Failure("this way of addressing is not known")
        data, base, before, writes_back, after = match.groups("")
        address = self._known(base) + int(before or "0", 0)
        if data == _SP or (data == base and (writes_back or after)):
            raise Failure("this way of addressing is not known")
        if data.startswith("s") and address % 4:
            raise Failure("the FPU faults on an unaligned address")
        if writes_back:
            self.registers[base] = address
        if is_load:
            self.registers[data] = self._terms.joined(self._read(address, size), is_signed)
        else:
            self._write(address, split(self.registers[data], size))
        if after:
            self.registers[base] = address + int(after, 0)

    def _argument_at(self, address: int, size: int) -> tuple[list[Byte], int] | None:
        number, at = divmod(address - _ARGUMENTS, _PITCH)
        is_inside = 0 <= number < len(self._areas) and at + size <= len(self._areas[number])
        return (self._areas[number], at) if is_inside else None

    def _is_in_frame(self, address: int, size: int) -> bool:
        return self._known(_SP) <= address <= _STACK_TOP - size

    def _read(self, address: int, size: int) -> list[Byte]:
        if place := self._argument_at(address, size):
            return place[0][place[1] : place[1] + size]
        if self._is_in_frame(address, size):
            span = range(address, address + size)
            return [self._stack[x] if x in self._stack else (self._terms.unique(), 0) for x in span]
        return [self._program(each, 1)[0] for each in range(address, address + size)]

    def _write(self, address: int, parts: list[Byte]) -> None:
        if place := self._argument_at(address, len(parts)):
            place[0][place[1] : place[1] + len(parts)] = parts
        elif self._is_in_frame(address, len(parts)):
            self._stack.update(enumerate(parts, address))
        else:
            raise Failure(f"{address:#x} is in no argument or frame")


def prove_binary(
    proof: Proof, image: Image, symbol: str, *, has_fpu: bool = True, wipes: bool = False
) -> None:
    """Raises Failure, unless the function leaves in each argument just what the kernel does.

    If it `wipes`, it must also leave nothing of its data on the stack or in a register.
    """
    terms, kernel = Terms(), proof.kernel
    operations, binary = _Operations(kernel, terms), _Binary(kernel, terms, image, has_fpu)
    operations.run(kernel.body)
    try:
        steps = executed(kernel.body) + (_MOST_STEPS_TO_WIPE if wipes else 9)
        binary.run(image.symbols[symbol] & ~1, _MOST_INSTRUCTIONS_A_STEP * steps)
        for buffer, expected in operations.arguments.items():
            for at, (got, wanted) in enumerate(
                zip(binary.arguments[buffer], expected, strict=True)
            ):
                if got != wanted:
                    raise Failure(f"byte {at} of `{buffer.name}` differs")
        if wipes:
            binary.require_wiped()
    except Failure as error:
        raise Failure(f"the binary of {kernel.name} is not the checked kernel: {error}") from None
