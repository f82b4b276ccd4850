"""Runs a kernel on bounds instead of numbers, through every pass of every loop.

Each operation's rule must hold, and each access must be aligned, in range and of defined memory.
Where a residue would overflow, a reduction is put in just before, and nowhere else.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from anyring.generator.core.bounds import Bound, BoundError, Interval, Lanes, Overflow, hull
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
    Step,
    Store,
    Value,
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


class _Cell(NamedTuple):
    offset: int
    size: int
    bound: Bound


class _Memory:
    """One buffer. Each byte refers to the cell that was last stored over it."""

    def __init__(self, buffer: Buffer, holds: Contents) -> None:
        self._buffer = buffer
        self.bytes: list[_Cell | None] = [None] * (buffer.count * buffer.kind.size)
        contents = holds if isinstance(holds, Sequence) else [holds] * buffer.count
        for index, bound in enumerate(contents):
            if bound is not None:
                self.store(index * buffer.kind.size, buffer.kind, bound)

    def _check_address(self, offset: int, size: int) -> None:
        if offset < 0 or offset + size > len(self.bytes):
            raise BoundError(f"byte {offset} is outside {self._buffer.name}")
        if offset % (size if size <= 4 else self._buffer.kind.size):  # vectors need no alignment
            raise BoundError(f"unaligned access at byte {offset} of {self._buffer.name}")

    def store(self, offset: int, kind: Kind, bound: Bound) -> None:
        self._check_address(offset, kind.size)
        self.bytes[offset : offset + kind.size] = [_Cell(offset, kind.size, bound)] * kind.size

    def load(self, offset: int, kind: Kind) -> Bound:
        self._check_address(offset, kind.size)
        cells = self.bytes[offset : offset + kind.size]
        first = cells[0]
        if first is None or None in cells:
            raise BoundError(f"byte {offset} of {self._buffer.name} is read before it is written")
        own = self._buffer.kind
        if max(kind.size, first.size) > 4 and self._buffer.words is None:
            # A vector of data has one interval, which holds for each of its elements.
            return hull({cell.bound for cell in cells if cell}).within(own.range)
        if first.size == kind.size and cells.count(first) == kind.size:
            if kind.size == 4 or (isinstance(first.bound, Interval) and first.bound <= kind.range):
                return first.bound
        elif kind.size > own.size:
            starts = range(offset, offset + kind.size, own.size)
            return Lanes(tuple(hull([self.load(start, own)]) for start in starts))
        elif isinstance(first.bound, Lanes) and len(first.bound.lanes) * kind.size == first.size:
            lane = first.bound.lanes[(offset - first.offset) // kind.size]
            if lane <= kind.range and cells.count(first) == kind.size:
                return lane
        return kind.range  # truncated, or pieced together

    def contents(self) -> list[Bound | None]:
        kind = self._buffer.kind
        starts = range(0, len(self.bytes), kind.size)
        return [self.load(at, kind) if self.bytes[at] else None for at in starts]


class _Checker:
    def __init__(self, kernel: Kernel, narrower: Mapping[str, Contents]) -> None:
        self._kernel, self._may_reduce = kernel, not narrower
        buffers = [p.buffer for p in kernel.arguments] + kernel.scratch + kernel.tables
        self._memory = {b: _Memory(b, narrower.get(b.name, b.holds)) for b in buffers}
        self._bounds: dict[Value, Bound] = {}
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
            if isinstance(step, Compute):
                self._compute(body, step)
            elif isinstance(step, Load | Store):
                self._access(step, step.offset + moved[step.pointer])
            elif isinstance(step, Constant):
                self._bounds[step.result] = Interval.exactly(step.word)
            elif isinstance(step, Mark):
                self._record(step)
            else:
                for _ in range(step.count):
                    self._run(step.body, step.body[:])
                    moved.update(step.strides)
                moved.subtract({p: stride * step.count for p, stride in step.strides.items()})

    def _access(self, step: Load | Store, offset: int) -> None:
        memory, kind = self._memory[step.pointer.buffer], step.kind
        if isinstance(step, Store):
            for lane in range(step.lanes):
                memory.store(offset + lane * kind.size, kind, self._bounds[step.value])
        elif step.lanes == 1:
            self._bounds[step.result] = memory.load(offset, kind)
        else:
            offsets = range(offset, offset + step.lanes * kind.size, kind.size)
            self._bounds[step.result] = hull(memory.load(each, kind) for each in offsets)

    def _record(self, mark: Mark) -> None:
        values = [self._bounds[value] for value in mark.values]
        if values and values != self._last_pass.get(mark, [None])[0]:
            bound = hull(values)
            self._last_pass[mark] = values, bound
            self._proof.stages[mark.label] = self._proof.stages.get(mark.label, bound) | bound
        if self._reductions:
            self._proof.reductions[mark.label] += self._reductions
            self._reductions = 0

    def _compute(self, steps: list[Step], step: Compute) -> None:
        bounds = self._bounds
        operands = [x if isinstance(x, int) else bounds[x] for x in step.operands]
        earlier, results = self._last_pass.get(step, (None, ()))
        try:
            if operands != earlier:  # most passes of a loop see the bounds of the one before
                results = step.operation.rule(*operands)
                self._last_pass[step] = operands, results
        except BoundError as error:
            if isinstance(error, Overflow) and (operand := self._worth_reducing(step)):
                self._compute(steps, self._insert_reduction(steps, step, operand))
                self._compute(steps, step)
                return
            raise type(error)(f"{step.operation.name}: {error}") from None
        if isinstance(results, tuple):
            bounds.update(zip(step.results, results, strict=True))
        else:
            bounds[step.results[0]] = results
        if step.reducer and step.operation is step.reducer.operation:
            self._reductions += 1

    def _worth_reducing(self, step: Compute) -> Value | None:
        """The largest operand that is data, if a reduction would shrink it."""
        if not self._may_reduce or step.reducer is None or step.operation is step.reducer.operation:
            return None
        data = {
            x: bound
            for x in step.operands
            if isinstance(x, Value) and not x.wide
            if isinstance(bound := self._bounds[x], Interval) and bound.low < bound.high
        }
        if not data:
            return None
        largest = max(data, key=lambda x: data[x].magnitude)
        constants = map(Interval.exactly, step.reducer.constants)
        reduced = step.reducer.operation.rule(data[largest], *constants)
        shrinks = isinstance(reduced, Interval) and reduced.magnitude < data[largest].magnitude
        return largest if shrinks else None

    def _insert_reduction(self, steps: list[Step], step: Compute, operand: Value) -> Compute:
        reducer, body = step.reducer, self._kernel.body
        assert reducer is not None
        position, known = body.index(self._outermost), dict[int, Value]()
        for earlier in reversed(body[:position]):
            if not isinstance(earlier, Constant):
                break
            known[earlier.word] = earlier.result
        for word in reducer.constants:
            if word not in known:
                known[word] = Value()
                self._bounds[known[word]] = Interval.exactly(word)
                body.insert(position, Constant(known[word], word))
        reduced, at = Value(), steps.index(step)
        for later in walk(steps[at:]):
            if isinstance(later, Compute):
                later.operands = tuple(reduced if x is operand else x for x in later.operands)
            elif isinstance(later, Store) and later.value is operand:
                later.value = reduced
        operands = (operand, *(known[word] for word in reducer.constants))
        reduction = Compute(reducer.operation, (reduced,), operands, reducer)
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
