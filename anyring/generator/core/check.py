"""Runs a kernel on bounds instead of numbers, through every pass of every loop.

Each operation's rule must hold, and each access must be aligned, in range and of defined memory.
Each store must fit its type. Each value is an integer or a residue with a modulus of its own, also
while it is in memory. Where a residue would overflow, a reduction is put in just before.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from anyring.generator.core.bounds import (
    Bound,
    BoundError,
    Interval,
    Lanes,
    Overflow,
    hull,
    require,
)
from anyring.generator.core.ir import (
    Buffer,
    Compute,
    Constant,
    Contents,
    Kernel,
    Kind,
    Load,
    Loop,
    Mark,
    Operand,
    Reducer,
    Step,
    Store,
    Value,
    Vector,
    values_read,
    walk,
)
from anyring.generator.core.operation import Operation
from anyring.generator.core.walker import Walker


@dataclass
class Proof:
    """What holds of a kernel that passed the check."""

    kernel: Kernel
    stages: dict[str, Interval] = field(default_factory=dict)  # by mark, in order
    reductions: Counter[str] = field(default_factory=Counter)  # executed, by the next mark
    outputs: dict[str, list[Bound | None]] = field(default_factory=dict)  # by argument
    lanes: dict[Value, int] = field(default_factory=dict)  # of each word that holds several

    def output(self, argument: str) -> Interval:
        return hull(bound for bound in self.outputs[argument] if bound is not None)


Known = tuple[Bound, int | None]  # of a value: its bound, and its modulus if it is a residue


class _Outcome(NamedTuple):
    """Of an operation. Most passes of a loop see the operands of the one before."""

    operands: list[Known | None]
    results: list[tuple[Value, Known]]
    is_reduction: bool


@dataclass(eq=False, slots=True)
class _Cell:
    offset: int
    kind: Kind
    bound: Bound
    modulus: int | None
    is_vector: bool  # then the bound holds for each element


def _common(moduli: set[int | None]) -> int | None:
    """An integer is congruent to itself modulo anything, so it goes with any residue."""
    moduli.discard(None)
    if len(moduli) > 1:
        names = " and modulo ".join(map(str, sorted(filter(None, moduli))))
        raise BoundError(f"arithmetic modulo {names} is mixed")
    return moduli.pop() if moduli else None


class _Memory:
    """One buffer. Each byte refers to the cell that was last stored over it."""

    def __init__(self, buffer: Buffer, holds: Contents) -> None:
        self._buffer = buffer
        self.bytes: list[_Cell | None] = [None] * (buffer.count * buffer.kind.size)
        if buffer.words is not None:
            holds = [*map(Interval.exactly, buffer.words)]
        contents = holds if isinstance(holds, Sequence) else [holds] * buffer.count
        for index, bound in enumerate(contents):
            if bound is not None:
                self.store(index * buffer.kind.size, buffer.kind, bound)

    def _check_address(self, offset: int, kind: Kind) -> None:
        name, own = self._buffer.name, self._buffer.kind
        if offset < 0 or offset + kind.size > len(self.bytes):
            raise BoundError(f"byte {offset} is outside {name}")
        if isinstance(kind, Vector) and kind.c_type != own.c_type:
            raise BoundError(f"{name} holds {own.c_type}, not {kind.c_type}")
        if offset % (own.size if isinstance(kind, Vector) else kind.size):
            raise BoundError(f"unaligned access at byte {offset} of {name}")

    def store(self, offset: int, kind: Kind, bound: Bound, modulus: int | None = None) -> None:
        self._check_address(offset, kind)
        is_vector = isinstance(kind, Vector)
        size = self._buffer.kind.size if is_vector else kind.size
        if isinstance(bound, Lanes) and size < 4:
            require(len(bound.lanes) * size == 4, "a narrow store must take one whole lane")
            bound = bound.lanes[0]
        if isinstance(bound, Interval):
            bound.within(kind.range)
        cell = _Cell(offset, kind, bound, modulus, is_vector)
        self.bytes[offset : offset + kind.size] = [cell] * kind.size

    def load(self, offset: int, kind: Kind) -> Known:
        span = self.bytes[offset : offset + kind.size]
        first = span[0] if span else None
        if (
            first
            and first.kind is kind
            and first.offset == offset
            and span.count(first) == kind.size
        ):
            return first.bound, first.modulus  # just what one store wrote
        self._check_address(offset, kind)
        found = set(span)
        if None in found:
            raise BoundError(f"byte {offset} of {self._buffer.name} is read before it is written")
        cells = [cell for cell in found if cell]
        bound = self._whole(offset, kind, cells)
        modulus = _common({cell.modulus for cell in cells})
        if bound is None and modulus:
            raise BoundError(f"a residue in {self._buffer.name} is read as another type")
        return bound or self._reinterpreted(offset, kind, cells), modulus

    def _whole(self, offset: int, kind: Kind, cells: list[_Cell]) -> Bound | None:
        """The bound, if the load gives back the very values that were stored."""
        own, first = self._buffer.kind, cells[0]
        if isinstance(kind, Vector) and self._buffer.words is not None:
            lanes = self._buffer.words[offset // own.size : (offset + kind.size) // own.size]
            return Lanes(tuple(map(Interval.exactly, lanes)))
        if isinstance(kind, Vector) or (first.is_vector and kind.size == own.size):
            if not all(cell.is_vector or cell.kind.size == own.size for cell in cells):
                return None
            bound = first.bound if len(cells) == 1 else hull(cell.bound for cell in cells)
        elif len(cells) == 1 and first.kind.size == kind.size and not first.is_vector:
            bound = first.bound
        else:
            return None
        return bound if isinstance(bound, Lanes) or bound <= kind.range else None

    def _reinterpreted(self, offset: int, kind: Kind, cells: list[_Cell]) -> Bound:
        """Several elements read as one word, one lane read from a word, or else any bits."""
        own, word = self._buffer.kind, cells[0]
        if kind.size > own.size and not isinstance(kind, Vector):
            starts = range(offset, offset + kind.size, own.size)
            return Lanes(tuple(hull([self.load(start, own)[0]]) for start in starts))
        lanes = word.bound.lanes if isinstance(word.bound, Lanes) and len(cells) == 1 else ()
        if len(lanes) * kind.size == word.kind.size:
            lane = lanes[(offset - word.offset) // kind.size]
            return lane if lane <= kind.range else kind.range
        return kind.range

    def contents(self) -> list[Bound | None]:
        kind = self._buffer.kind
        starts = range(0, len(self.bytes), kind.size)
        return [self.load(at, kind)[0] if self.bytes[at] else None for at in starts]


class _Checker(Walker):
    def __init__(self, kernel: Kernel, narrower: Mapping[str, Contents]) -> None:
        super().__init__()
        self._kernel, self._may_reduce = kernel, not narrower
        buffers = [p.buffer for p in kernel.arguments] + kernel.scratch + kernel.tables
        self._memory = {b: _Memory(b, narrower.get(b.name, b.holds)) for b in buffers}
        self._known: dict[Operand, Known] = {}
        self._outcomes: dict[Compute, _Outcome] = {}
        self._marked: dict[Mark, list[Known]] = {}
        self._proof = Proof(kernel)
        self._reductions = 0  # executed since the last mark

    def prove(self) -> Proof:
        """Each outermost step is run until it passes whole with no new reduction."""
        for outermost in self._kernel.body[:]:
            self._outermost, self._changed = outermost, False
            is_loop = isinstance(self._outermost, Loop)
            saved = {memory: memory.bytes[:] for memory in self._memory.values() if is_loop}
            stages, reductions = dict(self._proof.stages), Counter(self._proof.reductions)
            self.run([self._outermost])
            while is_loop and self._changed:
                for memory, contents in saved.items():
                    memory.bytes = contents[:]
                self._proof.stages, self._proof.reductions = dict(stages), Counter(reductions)
                self._reductions, self._changed, self._marked = 0, False, {}
                self.run([self._outermost])
        if self._reductions:
            self._proof.reductions["the end"] += self._reductions
        for pointer in self._kernel.arguments:
            if pointer.buffer.written:
                self._proof.outputs[pointer.buffer.name] = self._memory[pointer.buffer].contents()
        for value, (bound, _) in self._known.items():
            if isinstance(value, Value) and isinstance(bound, Lanes):
                self._proof.lanes[value] = len(bound.lanes)
        return self._proof

    def constant(self, step: Constant) -> None:
        self._known[step.result] = Interval.exactly(step.word), None

    def load(self, step: Load, offset: int) -> None:
        self._known[step.result] = self._memory[step.pointer.buffer].load(offset, step.kind)

    def store(self, step: Store, offset: int) -> None:
        try:
            self._memory[step.pointer.buffer].store(offset, step.kind, *self._known[step.value])
        except BoundError as error:
            self._reduce_or_raise(step, "store", error)
            self.store(step, offset)

    def compute(self, step: Compute) -> None:
        operands, outcome = [*map(self._known.get, step.operands)], self._outcomes.get(step)
        if outcome is None or outcome.operands != operands:
            try:
                outcome = self._outcomes[step] = self._outcome(step, operands)
            except BoundError as error:
                self._reduce_or_raise(step, step.operation.name, error)
                self.compute(step)
                return
        self._known.update(outcome.results)
        self._reductions += outcome.is_reduction

    def mark(self, step: Mark) -> None:
        values = [self._known[value] for value in step.values]
        if values and values != self._marked.get(step):
            bound, self._marked[step] = hull(each for each, _ in values), values
            self._proof.stages[step.label] = self._proof.stages.get(step.label, bound) | bound
        if self._reductions:
            self._proof.reductions[step.label] += self._reductions
            self._reductions = 0

    def _reduce_or_raise(self, step: Compute | Store, name: str, error: BoundError) -> None:
        worth = self._worth_reducing(step) if isinstance(error, Overflow) else None
        if not worth:
            raise type(error)(f"{name}: {error}") from None
        self.compute(self._insert_reduction(step, *worth))

    def _outcome(self, step: Compute, known: list[Known | None]) -> _Outcome:
        operation = step.operation
        require(operation.is_runnable, "this target has no instructions for it")
        operands = [x if isinstance(x, int) else self._known[x][0] for x in step.operands]
        modulus = self._modulus_of(operation, operands, {each[1] for each in known if each})
        results = operation.rule(*operands)
        bounds = results if isinstance(results, tuple) else (results,)
        kept = modulus if operation.residues == "keeps" else None
        given = [(value, (bound, kept)) for value, bound in zip(step.results, bounds, strict=True)]
        reducer = self._kernel.reducers.get(modulus or 0)
        return _Outcome(known, given, reducer is not None and operation is reducer.operation)

    @staticmethod
    def _modulus_of(
        operation: Operation, operands: Sequence[Bound | int], moduli: set[int | None]
    ) -> int | None:
        """The one modulus that the operation and all its residues have."""
        if operation.residues == "refuses":
            if modulus := _common(moduli):
                raise BoundError(f"it needs an integer, and not a residue modulo {modulus}")
        elif "modulus" in operation.parameters:
            own = operands[operation.parameters.index("modulus")]
            moduli.add(own if isinstance(own, int) else hull([own]).value)
        return _common(moduli)

    def _worth_reducing(self, step: Compute | Store) -> tuple[Value, Reducer] | None:
        """The largest operand that is a residue, if its own reduction would shrink it."""
        reducers = self._kernel.reducers
        residues = {
            x: (size, reducer)
            for x in values_read(step)
            if (reducer := reducers.get(self._known[x][1] or 0)) and not x.wide
            if isinstance(self._known[x][0], reducer.takes)
            if (size := hull([self._known[x][0]])).low < size.high
        }
        if not residues or not self._may_reduce:
            return None
        largest = max(residues, key=lambda x: residues[x][0].magnitude)
        size, reducer = residues[largest]
        reduced = reducer.operation.rule(
            self._known[largest][0], *map(Interval.exactly, reducer.constants)
        )
        shrinks = not isinstance(reduced, tuple) and hull([reduced]).magnitude < size.magnitude
        return (largest, reducer) if shrinks else None

    def _constant(self, word: int) -> Value:
        """One that was set since the last loop, or a new one before the outermost step."""
        body = self._kernel.body
        position = body.index(self._outermost)
        for earlier in reversed(body[:position]):
            if isinstance(earlier, Loop):
                break
            if isinstance(earlier, Constant) and earlier.word == word:
                return earlier.result
        constant = Constant(Value(), word)
        self.constant(constant)
        body.insert(position, constant)
        return constant.result

    def _insert_reduction(self, step: Step, operand: Value, reducer: Reducer) -> Compute:
        """This step and all later ones read the reduced value."""
        loops = (each for each in walk([self._outermost]) if isinstance(each, Loop))
        steps = next((loop.body for loop in loops if step in loop.body), self._kernel.body)
        operands = (operand, *map(self._constant, reducer.constants))
        reduced, at = Value(), steps.index(step)
        for later in walk(steps[at:]):
            if isinstance(later, Compute):
                later.operands = tuple(reduced if x is operand else x for x in later.operands)
            elif isinstance(later, Store) and later.value is operand:
                later.value = reduced
        reduction = Compute(reducer.operation, (reduced,), operands)
        steps.insert(at, reduction)
        self._changed = True
        return reduction


def _prove(kernel: Kernel, narrower: Mapping[str, Contents]) -> Proof:
    try:
        return _Checker(kernel, narrower).prove()
    except BoundError as error:
        raise type(error)(f"{kernel.name}: {error}") from None


def check(kernel: Kernel) -> Proof:
    """Place the reductions that the kernel needs, and prove it, or raise BoundError."""
    return _prove(kernel, {})


def recheck(proof: Proof, **arguments: Contents) -> Proof:
    """What the same code, unchanged, gives for other bounds on its arguments."""
    return _prove(proof.kernel, arguments)
