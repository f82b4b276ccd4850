"""From steps to Thumb-2 instructions on virtual registers, with explicit pointer arithmetic."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from anyring.generator.core.dependencies import Effects, Footprint
from anyring.generator.core.ir import (
    S8,
    S16,
    Buffer,
    Compute,
    Constant,
    Kernel,
    Load,
    Loop,
    Pointer,
    Step,
    Store,
    Value,
    subject,
    values_read,
    walk,
)

OFFSETS = range(-255, 4096)  # of a single load or store
_BANK_BYTES = 4000  # leaves room for the columns of an unrolled loop
_FIELD = re.compile(r"\{(\w+)\}")
_TWO_RESULTS = {"smull", "umull", "smlal", "umlal", "umaal"}
_READS_RESULT = {"smlal", "umlal", "umaal", "bfi", "movt"}


class Register:
    """A virtual register."""


@dataclass(eq=False)
class Instruction:
    """`text` has a {} for each of `registers`."""

    text: str
    registers: tuple[Register, ...]
    writes: tuple[Register, ...]
    reads: tuple[Register, ...]
    note: str = field(default="", kw_only=True)  # for the reader

    @cached_property
    def effects(self) -> Effects:
        return Effects(self.writes, self.reads, self.memory if isinstance(self, Access) else None)


@dataclass(eq=False)
class Advance(Instruction):
    distance: int


@dataclass(eq=False)
class Access(Instruction):
    """A load or store; its registers are the data, then the base."""

    mnemonic: str
    memory: Footprint
    offset: int  # from the base
    parked: bool
    base: Register | None  # None is the stack pointer

    @property
    def is_load(self) -> bool:
        return not self.memory.is_store

    def address(self, offset: int) -> None:
        self.offset = offset
        self.text = f"{self.mnemonic} {{}}, [{'{}' if self.base else 'sp'}, #{offset}]"


@dataclass(eq=False)
class Repeat:
    """A loop. Its body ends by counting down, which sets the flags for the branch."""

    count: int
    label: str
    body: list[Item] = field(default_factory=list)


Item = Instruction | Repeat


def instruction(text: str, *registers: Register, note: str = "") -> Instruction:
    mnemonic = text.split()[0]
    writes = registers[: 2 if mnemonic in _TWO_RESULTS else 1]
    reads = registers if mnemonic in _READS_RESULT else registers[len(writes) :]
    return Instruction(text, registers, writes, reads, note=note)


def _set(register: Register, word: int, note: str) -> Iterator[Instruction]:
    high, low = divmod(word % (1 << 32), 1 << 16)
    yield instruction(f"movw {{}}, #{low}", register, note=note)
    if high:
        yield instruction(f"movt {{}}, #{high}", register, note=f"with its upper half: {word}")


def offset_steps(distance: int) -> list[tuple[str, int]]:
    """Additions or subtractions whose immediates can be encoded, and add up to the distance."""
    name, size = ("add", distance) if distance >= 0 else ("sub", -distance)
    parts = [(name, size & ~0xFFFFF), (name, size & 0xFF000), (name + "w", size & 0xFFF)]
    return [part for part in parts if part[1]]


class Selection:
    """The instructions of a kernel. Scratch buffers lie in order, above any spilled values."""

    def __init__(
        self, kernel: Kernel, spill_bytes: int = 0, note: Callable[[Step], str] = lambda _: ""
    ) -> None:
        self._note = note
        self._registers: dict[tuple[Value | Pointer, str], Register] = {}
        self._positions: dict[Pointer, int] = dict.fromkeys(kernel.arguments, 0)
        self._homes = {pointer.buffer: pointer for pointer in kernel.arguments}
        self._frame: dict[Buffer, int] = {}
        self._uses: Counter[Value] = Counter()
        self._same: dict[Value | Pointer, Value] = {}  # the results of statements
        for step in walk(kernel.body):
            if isinstance(step, Compute) and not step.operation.code:
                self._same[step.results[0]] = self._original(subject(step))
            else:
                self._uses.update(map(self._original, _operands(step)))
        self._open: list[Loop] = []
        self.frame_bytes = spill_bytes
        for buffer in kernel.scratch:
            self._frame[buffer] = self.frame_bytes
            self.frame_bytes += buffer.padded_bytes
        self._on_stack = self._fixed_on_stack(kernel)
        self.arguments = [self._register(pointer) for pointer in kernel.arguments]
        self.items: list[Item] = []
        for step in map(_within_reach, kernel.body):
            for pointer, offset in self._first_offsets([step]).items():
                if pointer not in self._positions:
                    self.items += self._start(pointer, offset)
            self.items += self._select(step)

    def _fixed_on_stack(self, kernel: Kernel) -> set[Pointer]:
        """Pointers that never move and are near the stack pointer need no register."""
        near: dict[Pointer, bool] = {}
        for step in walk(kernel.body):
            if isinstance(step, Loop):
                near.update(dict.fromkeys(step.strides, False))
            elif isinstance(step, Load | Store) and step.pointer.buffer in self._frame:
                in_reach = self._frame[step.pointer.buffer] + step.offset in OFFSETS
                near[step.pointer] = near.get(step.pointer, True) and in_reach
        return {pointer for pointer, fixed in near.items() if fixed}

    def _first_offsets(self, steps: Sequence[Step]) -> dict[Pointer, int]:
        """Where each pointer is best placed on entry: its lowest offset before any inner loop."""
        offsets: dict[Pointer, int] = {}
        settled = set(self._on_stack)
        for step in steps:
            if isinstance(step, Loop):
                inner = self._first_offsets(step.body)
                offsets = inner | offsets
                settled |= inner.keys()
            elif isinstance(step, Load | Store) and step.pointer not in settled:
                offsets[step.pointer] = min(step.offset, offsets.get(step.pointer, step.offset))
        return offsets

    def _original(self, value: Value) -> Value:
        return self._same.get(value, value)

    def _register(self, owner: Value | Pointer, half: str = "") -> Register:
        return self._registers.setdefault((self._same.get(owner, owner), half), Register())

    def _start(self, pointer: Pointer, offset: int) -> Iterator[Instruction]:
        register, buffer = self._register(pointer), pointer.buffer
        note = f"a pointer into {buffer.name}"
        if buffer.words is not None:
            yield instruction(f"movw {{}}, #:lower16:{buffer.name}", register)
            yield instruction(f"movt {{}}, #:upper16:{buffer.name}", register)
            self._positions[pointer] = 0
        elif buffer in self._frame:
            yield instruction("mov {}, sp", register, note=note)
            self._positions[pointer] = -self._frame[buffer]
        else:
            yield instruction(
                "mov {}, {}", register, self._register(self._homes[buffer]), note=note
            )
            self._positions[pointer] = self._positions[self._homes[buffer]]
        yield from self._seek(pointer, offset)

    def _seek(self, pointer: Pointer, position: int) -> Iterator[Instruction]:
        register = self._register(pointer)
        for name, size in offset_steps(position - self._positions[pointer]):
            text, distance = f"{name} {{}}, {{}}, #{size}", size if "add" in name else -size
            note = f"moves on in {pointer.buffer.name}"
            yield Advance(text, (register, register), (register,), (register,), distance, note=note)
        self._positions[pointer] = position

    def _select(self, step: Step) -> Iterator[Item]:
        if isinstance(step, Compute) and step.operation.code:
            yield from self._compute(step)
        elif isinstance(step, Constant):
            yield from _set(self._register(step.result), step.word, self._note(step))
        elif isinstance(step, Load | Store):
            yield from self._access(step)
        elif isinstance(step, Loop):
            yield from self._loop(step)

    def _loop(self, loop: Loop) -> Iterator[Item]:
        if loop.count == 1:
            for step in loop.body:
                yield from self._select(step)
            return
        starts = self._first_offsets(loop.body)
        for pointer, offset in starts.items():
            yield from self._seek(pointer, offset)
        counter = Register()
        yield from _set(counter, loop.count, "counts the passes")
        repeat = Repeat(loop.count, loop.label)
        self._open.append(loop)
        for step in loop.body:
            repeat.body += self._select(step)
        self._open.pop()
        for pointer, offset in starts.items():
            stride = loop.strides.get(pointer, 0)
            repeat.body += self._seek(pointer, offset + stride)
            self._positions[pointer] = offset + stride * loop.count
        repeat.body.append(instruction("subs {}, {}, #1", counter, counter))
        yield repeat

    def _access(self, step: Load | Store) -> Iterator[Instruction]:
        buffer, base = step.pointer.buffer, None
        if step.pointer in self._on_stack:
            offset = self._frame[buffer] + step.offset
        else:
            if step.offset - self._positions[step.pointer] not in OFFSETS:
                yield from self._seek(step.pointer, step.offset)
            offset, base = step.offset - self._positions[step.pointer], self._register(step.pointer)
        bases, width = (base,) if base else (), {1: "b", 2: "h", 4: ""}[step.kind.size]
        place = (Footprint.of(step, self._open), offset)
        if isinstance(step, Load):
            data = self._register(step.result)
            mnemonic = f"ldrs{width}" if step.kind in (S8, S16) else f"ldr{width}"
            parked = step.parked and 0 <= offset <= 1020
            access = Access("", (data, *bases), (data,), bases, mnemonic, *place, parked, base)
        else:
            reads = (self._register(step.value), *bases)
            access = Access("", reads, (), reads, "str" + width, *place, False, base)
        access.address(offset)
        access.note = self._note(step)
        yield access

    def _compute(self, step: Compute) -> Iterator[Instruction]:
        operation, note = step.operation, self._note(step)
        names: dict[str, Register] = {}
        numbers: dict[str, int] = {}
        for name, operand in zip(operation.parameters, step.operands, strict=True):
            if isinstance(operand, int):
                numbers[name] = operand
                continue
            replaced = any(result in (name, name + "_hi") for result in operation.results)
            is_needed_later = self._uses[self._original(operand)] > 1
            for half in _halves(operand):
                names[name + half] = self._register(operand, half)
                if replaced and is_needed_later and operand not in step.results:
                    names[name + half] = Register()
                    source = self._register(operand, half)
                    yield instruction("mov {}, {}", names[name + half], source, note=note)
        for name, result in zip(operation.results, step.results, strict=True):
            for half in _halves(result):
                self._registers[result, half] = names.setdefault(name + half, Register())
        for template in operation.code:
            fields = [name for name in _FIELD.findall(template) if name not in numbers]
            text = _FIELD.sub(lambda match: str(numbers.get(match[1], "{}")), template)
            yield instruction(
                text, *(names.setdefault(name, Register()) for name in fields), note=note
            )


def _within_reach(step: Step) -> Step:
    """Give a loop one more pointer for each further 4 KiB that one of its passes spans."""
    if not isinstance(step, Loop):
        return step
    lowest: dict[Pointer, int] = {}
    for access in walk(step.body):
        if isinstance(access, Load | Store):
            lowest[access.pointer] = min(access.offset, lowest.get(access.pointer, access.offset))
    further: dict[tuple[Pointer, int], Pointer] = {}

    def rewritten(step: Step) -> Step:
        if isinstance(step, Loop):
            body = [rewritten(inner) for inner in step.body]
            strides = {new: step.strides.get(old, 0) for (old, _), new in further.items()}
            return replace(step, body=body, strides=step.strides | strides)
        if not isinstance(step, Load | Store):
            return step
        if bank := (step.offset - lowest[step.pointer]) // _BANK_BYTES:
            pointer = further.setdefault((step.pointer, bank), step.pointer.fork())
            return replace(step, pointer=pointer)
        return step

    return rewritten(step)


def _halves(value: Value) -> tuple[str, ...]:
    return ("_lo", "_hi") if value.wide else ("",)


def _operands(step: Step) -> list[Value]:
    # A constant counts as a use of itself, so that it is never overwritten in a loop.
    return [step.result] if isinstance(step, Constant) else values_read(step)
