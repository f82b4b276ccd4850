"""Kernels as loops of operations: what lowering writes, and what checking and printing read.

A value lives within one pass of the loop that defines it. A memory access names the address of
its first pass, and each enclosing loop says how far its pointers move.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from anyring.generator.core.bounds import Bound, Interval, centre
from anyring.generator.core.integers import ceil_div, round_up
from anyring.generator.core.operation import Operation

_TABLE_WORDS_IN_REGISTERS = 6  # of one loop; further ones wait in floating-point registers


@dataclass(frozen=True)
class Kind:
    """The type of an array element."""

    c_type: str
    size: int
    range: Interval


@dataclass(frozen=True)
class Vector(Kind):
    """`size` bytes of elements that move as one, and how the target spells that."""

    load: str  # of an {address}
    store: str  # of a {value}

    @staticmethod
    def of(element: Kind, count: int, load: str, store: str = "") -> Vector:
        return Vector(element.c_type, count * element.size, element.range, load, store)


U8 = Kind("uint8_t", 1, Interval.unsigned(8))
S8 = Kind("int8_t", 1, Interval.signed(8))
U16 = Kind("uint16_t", 2, Interval.unsigned(16))
S16 = Kind("int16_t", 2, Interval.signed(16))
S32 = Kind("int32_t", 4, Interval.signed(32))


Contents = Bound | Sequence[Bound | None] | None  # of every element, or of each


class Twiddles(NamedTuple):
    """Tells a reader that constants stand for these residues z, and in what form."""

    form: str
    modulus: int
    residues: Sequence[int]


Note = str | Twiddles


@dataclass(eq=False)
class Buffer:
    """An argument, a scratch area or a table. Arrays of bytes may have any alignment."""

    name: str
    kind: Kind
    count: int
    holds: Contents = None  # on entry; None is undefined
    words: list[int] | None = None  # of a table
    written: bool = False
    is_argument: bool = False
    struct: str = ""  # the type whose member `words` it is, if the caller sees one
    notes: list[tuple[int, Note]] = field(default_factory=list)  # on a table, from each index on

    @property
    def padded_bytes(self) -> int:
        return round_up(self.count * self.kind.size, 8)


@dataclass(eq=False)
class Pointer:
    """A cursor on a buffer. Loops move each cursor by a stride of its own."""

    buffer: Buffer
    origin: int = 0  # the element that index 0 names

    def fork(self, shift: int = 0) -> Pointer:
        return Pointer(self.buffer, self.origin + shift)

    def offset(self, index: int) -> int:
        return (self.origin + index) * self.buffer.kind.size


@dataclass(eq=False)
class Value:
    wide: bool = False  # twice the bits of a lane


Operand = Value | int  # an int is part of the instruction


@dataclass(eq=False)
class Compute:
    operation: Operation
    results: tuple[Value, ...]
    operands: tuple[Operand, ...]


@dataclass(eq=False)
class Constant:
    result: Value
    word: int
    about: Note = ""  # needed unless its name in the operation that reads it says enough


@dataclass(eq=False)
class Load:
    result: Value
    pointer: Pointer
    offset: int  # in bytes
    kind: Kind
    parked: bool = False  # a hint: it will wait outside the core registers


@dataclass(eq=False)
class Store:
    value: Value
    pointer: Pointer
    offset: int
    kind: Kind


@dataclass(eq=False)
class Mark:
    """Names a stage, for the bounds report and the comments."""

    label: str
    values: tuple[Value, ...]


@dataclass(eq=False)
class Loop:
    count: int
    strides: dict[Pointer, int]  # in bytes
    body: list[Step] = field(default_factory=list)
    label: str = ""


Step = Compute | Constant | Load | Store | Mark | Loop


@dataclass(frozen=True)
class Reducer:
    """The operation, and its constant operands, that shrinks a residue."""

    operation: Operation
    constants: tuple[int, ...]
    takes: type[Bound] = Interval  # or words of several lanes


@dataclass(eq=False)
class Kernel:
    name: str
    about: str
    arguments: list[Pointer] = field(default_factory=list)
    scratch: list[Buffer] = field(default_factory=list)
    tables: list[Buffer] = field(default_factory=list)
    body: list[Step] = field(default_factory=list)
    lane: Kind = S32  # of constants and tables
    reducers: dict[int, Reducer] = field(default_factory=dict)  # by modulus
    powers: dict[int, Sequence[int]] = field(default_factory=dict)  # of each modulus's root

    @property
    def scratch_bytes(self) -> int:
        return sum(buffer.padded_bytes for buffer in self.scratch)


def walk(steps: Sequence[Step]) -> Iterator[Step]:
    for step in steps:
        yield step
        if isinstance(step, Loop):
            yield from walk(step.body)


def executed(steps: Sequence[Step]) -> int:
    """In simple instructions. An access, or a loop's branch, counts as one."""
    loops = sum(step.count * (executed(step.body) + 1) for step in steps if isinstance(step, Loop))
    arithmetic = sum(step.operation.cost for step in steps if isinstance(step, Compute))
    return loops + arithmetic + sum(isinstance(step, Load | Store) for step in steps)


def values_read(step: Step) -> list[Value]:
    if isinstance(step, Compute):
        return [x for x in step.operands if isinstance(x, Value)]
    return [step.value] if isinstance(step, Store) else []


def values_written(step: Step) -> tuple[Value, ...]:
    if isinstance(step, Compute):
        return step.results
    return (step.result,) if isinstance(step, Constant | Load) else ()


def subject(statement: Compute) -> Value:
    """The operand that an operation without code is about. Its result is the same register."""
    operation = statement.operation
    operand = statement.operands[operation.parameters.index(operation.results[0])]
    assert isinstance(operand, Value)
    return operand


def _with_loads(body: list[Step], loads: list[Load]) -> list[Step]:
    """Put each load of a constant before its first use, or before an inner loop that uses it."""
    waiting = {load.result: load for load in loads}
    steps: list[Step] = []
    for step in body:
        used = (x for s in walk([step]) if isinstance(s, Compute) for x in s.operands)
        due = [waiting.pop(x) for x in used if isinstance(x, Value) and x in waiting]
        for load in due[_TABLE_WORDS_IN_REGISTERS:]:
            load.parked = True
        steps += [*due, step]
    return steps


class Builder:
    """Appends steps to a kernel. Indices and strides count elements of the pointer's buffer."""

    width = 1  # elements in a value

    def __init__(self, name: str, about: str) -> None:
        self.kernel = Kernel(name, about)
        self._open: list[Loop] = []
        self._constants: dict[int, Value] = {}
        self._columns: dict[Loop, dict[tuple[int, ...], tuple[Value, Note]]] = {}

    def argument(self, name: str, kind: Kind, count: int, holds: Contents = None) -> Pointer:
        self.kernel.arguments.append(Pointer(Buffer(name, kind, count, holds, is_argument=True)))
        return self.kernel.arguments[-1]

    def scratch(self, name: str, kind: Kind, count: int, first: bool = False) -> Pointer:
        """With `first`, it lies at the bottom of the frame."""
        buffer = Buffer(name, kind, count)
        self.kernel.scratch.insert(0 if first else len(self.kernel.scratch), buffer)
        return Pointer(buffer)

    def table(self, words: Sequence[int], *notes: Note) -> Pointer:
        lane = self.kernel.lane
        signed = [centre(word, 1 << (8 * lane.size)) for word in words]
        for table in self.kernel.tables:
            if table.words == signed:
                return Pointer(table)
        name = f"{self.kernel.name}_table{len(self.kernel.tables)}"
        table = Buffer(name, lane, len(signed), words=signed, notes=[(0, x) for x in notes])
        self.kernel.tables.append(table)
        return Pointer(table)

    def _body(self, loops: Sequence[Loop]) -> list[Step]:
        return loops[-1].body if loops else self.kernel.body

    def _append(self, step: Step) -> None:
        self._body(self._open).append(step)

    def constant(self, word: int, about: Note = "") -> Value:
        """A constant, the same in every lane, set before the outermost open loop."""
        word = centre(word, 1 << (8 * self.kernel.lane.size))
        if word not in self._constants:
            self._constants[word] = Value()
            self.kernel.body.append(Constant(self._constants[word], word, about))
        return self._constants[word]

    def varying(self, loop: Loop, words: Sequence[int], about: Note) -> Value:
        """A constant with one word for each pass of an open loop."""
        if len(set(words)) == 1:
            return self.constant(words[0], about)
        value, _ = self._columns.setdefault(loop, {}).setdefault(tuple(words), (Value(), about))
        return value

    def load(
        self, pointer: Pointer, index: int, kind: Kind | None = None, reuse: bool = False
    ) -> Value:
        """With a kind, reads that type from the address of the element."""
        load = Load(Value(), pointer, pointer.offset(index), kind or self._usual_kind(pointer))
        if reuse and (earlier := self._earlier(load)):
            return earlier
        self._append(load)
        return load.result

    def _usual_kind(self, pointer: Pointer) -> Kind:
        return pointer.buffer.kind

    def _earlier(self, load: Load) -> Value | None:
        """The result of the same load, if nothing since can have changed it."""
        same = (load.pointer, load.offset, load.kind)
        for step in reversed(self._body(self._open)):
            if isinstance(step, Loop):
                break
            if isinstance(step, Store) and step.pointer.buffer is load.pointer.buffer:
                break
            if isinstance(step, Load) and (step.pointer, step.offset, step.kind) == same:
                return step.result
        return None

    def store(self, pointer: Pointer, index: int, value: Value, kind: Kind | None = None) -> None:
        pointer.buffer.written = True
        self._append(
            Store(value, pointer, pointer.offset(index), kind or self._usual_kind(pointer))
        )

    def compute_all(self, operation: Operation, *operands: Operand) -> tuple[Value, ...]:
        results = tuple(Value(operation.wide) for _ in operation.results)
        self._append(Compute(operation, results, operands))
        return results

    def compute(self, operation: Operation, *operands: Operand) -> Value:
        (result,) = self.compute_all(operation, *operands)
        return result

    def update(self, operation: Operation, *operands: Value) -> None:
        """Replace the first operands by the results. This carries values round a loop."""
        self._append(Compute(operation, operands[: len(operation.results)], operands))

    def mark(self, label: str, *values: Value) -> None:
        self._append(Mark(label, values))

    @contextmanager
    def loop(self, count: int, strides: Mapping[Pointer, int], label: str = "") -> Iterator[Loop]:
        in_bytes = {p: stride * p.buffer.kind.size for p, stride in strides.items() if stride}
        loop = Loop(count, in_bytes, label=label)
        if not self._open:
            self._constants = {}
        self._open.append(loop)
        yield loop
        self._open.pop()
        if columns := self._columns.pop(loop, None):
            values, notes = zip(*columns.values(), strict=True)
            layout = f"A row for each pass of the loop over {label}, with a word for each of:"
            rows = [words[i] for i in range(count) for words in columns]
            table = self.table(rows, layout, *notes)
            loop.strides[table] = 4 * len(columns)
            loads = [Load(value, table, 4 * i, S32) for i, value in enumerate(values)]
            loop.body = _with_loads(loop.body, loads)
        self._append(loop)
        if not self._open:
            self._constants = {}

    def each(
        self, indices: range, strides: Mapping[Pointer, int], unroll: int = 1, label: str = ""
    ) -> Iterator[int]:
        """Yields the indices to write code for, inside a loop that covers all the others.

        Strides are those of one step of the index. What unrolling leaves over follows the loop.
        """
        passes = len(indices) // unroll
        if passes < 2:
            yield from indices
            return
        with self.loop(passes, scaled(strides, unroll), label):
            yield from indices[:unroll]
        yield from indices[passes * unroll :]

    def fill_zeros(self, pointer: Pointer, indices: range) -> None:
        for index in self.each(indices, {pointer: 1}, unroll=16):
            self.store(pointer, index, self.constant(0))


def runs(stop: int, *cuts: int) -> list[range]:
    """range(stop), split before each cut."""
    edges = sorted({0, stop, *(cut for cut in cuts if 0 < cut < stop)})
    return [range(start, end) for start, end in pairwise(edges)]


def scaled(strides: Mapping[Pointer, int], factor: int) -> dict[Pointer, int]:
    return {pointer: stride * factor for pointer, stride in strides.items()}


def split_evenly(items: range, longest: int) -> list[range]:
    """The fewest runs of at most this length, as equal as they can be."""
    count = ceil_div(len(items), longest)
    return [items[k * len(items) // count : (k + 1) * len(items) // count] for k in range(count)]
