"""Runs a kernel's steps in order, through every pass of every loop."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence

from anyring.generator.core.ir import Compute, Constant, Load, Loop, Mark, Pointer, Step, Store


class Walker(ABC):
    """A subclass says what a value is: a bound, a polynomial, a term or a number.

    An access gets its offset in this pass, in bytes from the start of its buffer.
    """

    def __init__(self) -> None:
        self._moved: dict[Pointer, int] = defaultdict(int)

    def run(self, steps: Sequence[Step]) -> None:
        """What a subclass adds to a loop's body first runs in the next pass."""
        moved = self._moved
        for step in steps:
            if isinstance(step, Compute):
                self.compute(step)
            elif isinstance(step, Load):
                self.load(step, step.offset + moved[step.pointer])
            elif isinstance(step, Store):
                self.store(step, step.offset + moved[step.pointer])
            elif isinstance(step, Constant):
                self.constant(step)
            elif isinstance(step, Mark):
                self.mark(step)
            else:
                self._loop(step)

    def _loop(self, loop: Loop) -> None:
        for _ in range(loop.count):
            self.run(loop.body[:])
            for pointer, stride in loop.strides.items():
                self._moved[pointer] += stride
        for pointer, stride in loop.strides.items():
            self._moved[pointer] -= stride * loop.count

    @abstractmethod
    def compute(self, step: Compute) -> None: ...

    @abstractmethod
    def constant(self, step: Constant) -> None: ...

    @abstractmethod
    def load(self, step: Load, offset: int) -> None: ...

    @abstractmethod
    def store(self, step: Store, offset: int) -> None: ...

    def mark(self, step: Mark) -> None:  # noqa: B027  only the checker needs it
        pass
