"""The test that follows every scheduler: no step has overtaken one that it depends on."""

from __future__ import annotations

from bisect import bisect
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from anyring.generator.core.bounds import BoundError, require
from anyring.generator.core.ir import Buffer, Load, Loop, Store

T = TypeVar("T")


class Footprint(NamedTuple):
    """The bytes that a load or store touches, in each pass of the loops around it."""

    buffer: Buffer
    offset: int
    size: int
    travels: tuple[int, ...]  # for each loop, how far it moves from the first pass to the last
    is_store: bool

    @staticmethod
    def of(step: Load | Store, loops: Sequence[Loop]) -> Footprint:
        travels = tuple(loop.strides.get(step.pointer, 0) * (loop.count - 1) for loop in loops)
        is_store = isinstance(step, Store)
        return Footprint(step.pointer.buffer, step.offset, step.kind.size, travels, is_store)

    def may_meet(self, other: Footprint) -> bool:
        """Whether both can touch one offset in one pass, whichever pointers they go through."""
        drifts = [theirs - own for own, theirs in zip(self.travels, other.travels, strict=True)]
        least = other.offset - self.offset + sum(min(drift, 0) for drift in drifts)
        greatest = other.offset - self.offset + sum(max(drift, 0) for drift in drifts)
        return least < self.size and greatest > -other.size


@dataclass(eq=False)
class Effects:
    """What a step does to values or registers, and to memory."""

    writes: Collection[object]
    reads: Collection[object]
    memory: Footprint | None = None


def must_follow(later: Effects, earlier: Effects) -> bool:
    for x in earlier.writes:
        if x in later.reads or x in later.writes:
            return True
    for x in later.writes:
        if x in earlier.reads:
            return True
    first, second = earlier.memory, later.memory
    if first is None or second is None or not (first.is_store or second.is_store):
        return False
    # A caller may pass one array as an input and as the output, so a store also waits for loads
    # of the same offset of another argument.
    may_coincide = first.buffer.is_argument and second.buffer.is_argument and not first.is_store
    return (first.buffer is second.buffer or may_coincide) and first.may_meet(second)


def confirm_order(before: Sequence[T], after: Sequence[T], effects: Callable[[T], Effects]) -> None:
    """Raises BoundError unless `after` is `before` in an order that computes the same."""
    places = {step: place for place, step in enumerate(before)}
    order = [places.get(step, -1) for step in after]
    require(sorted(order) == list(range(len(before))), "scheduling lost or added a step")
    known, done = [effects(step) for step in before], list[int]()
    for place in order:
        at = bisect(done, place)
        for overtaker in done[at:]:
            if must_follow(known[overtaker], known[place]):
                raise BoundError(f"step {overtaker} cannot be reordered before step {place}")
        done.insert(at, place)
