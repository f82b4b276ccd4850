"""Runs a kernel on bounds instead of numbers, through every pass of every loop.

Each operation's rule must hold, and each access must be aligned, in range and of defined memory.
Each store must fit its type. Each value is an integer or a residue with a modulus of its own, also
while it is in memory. Where a residue would overflow, a reduction is put in just before.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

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
    Pointer,
    Reducer,
    Step,
    Store,
    Value,
    Vector,
    values_read,
    walk,
)


@dataclass
class Proof:
    """What holds of a kernel that passed the check."""

    kernel: Kernel
    stages: dict[str, Interval] = field(default_factory=dict)  # by mark, in order
    reductions: Counter[str] = field(default_factory=Counter)  # executed, by the next mark
    outputs: dict[str, list[Bound | None]] = field(default_factory=dict)  # by argument

    def output(self, argument: str) -> Interval:
        return hull(bound for bound in self.outputs[argument] if bound is not None)


@dataclass(eq=False, slots=True)
class _Cell:
    offset: int
    size: int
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
        cell = _Cell(offset, kind.size, bound, modulus, is_vector)
        self.bytes[offset : offset + kind.size] = [cell] * kind.size

    def load(self, offset: int, kind: Kind) -> tuple[Bound, int | None]:
        self._check_address(offset, kind)
        found = set(self.bytes[offset : offset + kind.size])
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
            if not all(cell.is_vector or cell.size == own.size for cell in cells):
                return None
            bound = first.bound if len(cells) == 1 else hull(cell.bound for cell in cells)
        elif len(cells) == 1 and first.size == kind.size and not first.is_vector:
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
        if len(lanes) * kind.size == word.size:
            lane = lanes[(offset - word.offset) // kind.size]
            return lane if lane <= kind.range else kind.range
        return kind.range

    def contents(self) -> list[Bound | None]:
        kind = self._buffer.kind
        starts = range(0, len(self.bytes), kind.size)
        return [self.load(at, kind)[0] if self.bytes[at] else None for at in starts]


class _Checker:
    def __init__(self, kernel: Kernel, narrower: Mapping[str, Contents]) -> None:
        self._kernel, self._may_reduce = kernel, not narrower
        buffers = [p.buffer for p in kernel.arguments] + kernel.scratch + kernel.tables
        self._memory = {b: _Memory(b, narrower.get(b.name, b.holds)) for b in buffers}
        self._bounds: dict[Value, Bound] = {}
        self._moduli: dict[Value, int | None] = {}  # None for an integer
        self._moved: Counter[Pointer] = Counter()
        self._last_pass: dict[Step, tuple[Sequence[Bound | int], Bound | tuple[Bound, ...]]] = {}
        self._proof = Proof(kernel)
        self._reductions = 0  # executed since the last mark

    def prove(self) -> Proof:
        """Each outermost step is run until it passes whole with no new reduction."""
        for outermost in self._kernel.body[:]:
            self._outermost, self._changed = outermost, False
            is_loop = isinstance(self._outermost, Loop)
            saved = {memory: memory.bytes[:] for memory in self._memory.values() if is_loop}
            stages, reductions = dict(self._proof.stages), Counter(self._proof.reductions)
            self._run(self._kernel.body, [self._outermost])
            while is_loop and self._changed:
                for memory, contents in saved.items():
                    memory.bytes = contents[:]
                self._proof.stages, self._proof.reductions = dict(stages), Counter(reductions)
                self._reductions, self._changed, self._last_pass = 0, False, {}
                self._run(self._kernel.body, [self._outermost])
        if self._reductions:
            self._proof.reductions["the end"] += self._reductions
        for pointer in self._kernel.arguments:
            if pointer.buffer.written:
                self._proof.outputs[pointer.buffer.name] = self._memory[pointer.buffer].contents()
        return self._proof

    def _run(self, body: list[Step], steps: Sequence[Step]) -> None:
        moved = self._moved
        for step in steps:
            if isinstance(step, Compute | Store):
                self._run_or_reduce(body, step)
            elif isinstance(step, Load):
                self._load(step)
            elif isinstance(step, Constant):
                self._bounds[step.result] = Interval.exactly(step.word)
            elif isinstance(step, Mark):
                self._record(step)
            else:
                for _ in range(step.count):
                    self._run(step.body, step.body[:])
                    moved.update(step.strides)
                moved.subtract({p: stride * step.count for p, stride in step.strides.items()})

    def _offsets(self, step: Load | Store) -> range:
        start, size = step.offset + self._moved[step.pointer], step.kind.size
        return range(start, start + step.lanes * size, size)

    def _load(self, step: Load) -> None:
        memory = self._memory[step.pointer.buffer]
        bounds, moduli = zip(
            *(memory.load(at, step.kind) for at in self._offsets(step)), strict=True
        )
        self._bounds[step.result] = bounds[0] if step.lanes == 1 else hull(bounds)
        self._moduli[step.result] = _common(set(moduli))

    def _store(self, step: Store) -> None:
        memory, value = self._memory[step.pointer.buffer], step.value
        for offset in self._offsets(step):
            memory.store(offset, step.kind, self._bounds[value], self._moduli.get(value))

    def _record(self, mark: Mark) -> None:
        values = [self._bounds[value] for value in mark.values]
        if values and values != self._last_pass.get(mark, [None])[0]:
            bound = hull(values)
            self._last_pass[mark] = values, bound
            self._proof.stages[mark.label] = self._proof.stages.get(mark.label, bound) | bound
        if self._reductions:
            self._proof.reductions[mark.label] += self._reductions
            self._reductions = 0

    def _run_or_reduce(self, steps: list[Step], step: Compute | Store) -> None:
        try:
            if isinstance(step, Compute):
                self._compute(step)
            else:
                self._store(step)
        except BoundError as error:
            if isinstance(error, Overflow) and (worth := self._worth_reducing(step)):
                self._compute(self._insert_reduction(steps, step, *worth))
                self._run_or_reduce(steps, step)
                return
            name = step.operation.name if isinstance(step, Compute) else "store"
            raise type(error)(f"{name}: {error}") from None

    def _compute(self, step: Compute) -> None:
        operation = step.operation
        require(operation.is_runnable, "this target has no instructions for it")
        operands = [x if isinstance(x, int) else self._bounds[x] for x in step.operands]
        modulus = self._modulus_of(step, operands)
        earlier, results = self._last_pass.get(step, (None, ()))
        if operands != earlier:  # most passes of a loop see the bounds of the one before
            results = operation.rule(*operands)
            self._last_pass[step] = operands, results
        bounds = results if isinstance(results, tuple) else (results,)
        for value, bound in zip(step.results, bounds, strict=True):
            self._bounds[value] = bound
            self._moduli[value] = modulus if operation.residues == "keeps" else None
        reducer = self._kernel.reducers.get(modulus or 0)
        self._reductions += reducer is not None and operation is reducer.operation

    def _modulus_of(self, step: Compute, operands: Sequence[Bound | int]) -> int | None:
        """The one modulus that the operation and all its residues have."""
        operation = step.operation
        moduli = {self._moduli.get(x) for x in step.operands if isinstance(x, Value)}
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
            if (reducer := reducers.get(self._moduli.get(x) or 0)) and not x.wide
            if isinstance(self._bounds[x], reducer.takes)
            if (size := hull([self._bounds[x]])).low < size.high
        }
        if not residues or not self._may_reduce:
            return None
        largest = max(residues, key=lambda x: residues[x][0].magnitude)
        size, reducer = residues[largest]
        reduced = reducer.operation.rule(
            self._bounds[largest], *map(Interval.exactly, reducer.constants)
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
        self._bounds[constant.result] = Interval.exactly(word)
        body.insert(position, constant)
        return constant.result

    def _insert_reduction(
        self, steps: list[Step], step: Step, operand: Value, reducer: Reducer
    ) -> Compute:
        """This step and all later ones read the reduced value."""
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
