"""The walk that every printer of C shares: loops, addresses and the names of values."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence

from anyring.generator.core.ir import Compute, Constant, Load, Loop, Step, Store, Value, subject


class CFunction(ABC):
    index_type = "int32_t"
    before_loop: tuple[str, ...] = ()

    def __init__(self) -> None:
        self.names: dict[Value, str] = {}
        self.count = 0

    def fresh(self) -> str:
        self.count += 1
        return f"v{self.count}"

    def lines(self, steps: Sequence[Step], loops: Sequence[Loop] = ()) -> Iterator[str]:
        for step in steps:
            if isinstance(step, Constant):
                word = str(step.word) if step.word > -(1 << 31) else "INT32_MIN"
                yield from self.constant(step.result, word)
            elif isinstance(step, Load | Store):
                yield self.access(step, _address(step, loops))
            elif isinstance(step, Compute) and step.operation.code:
                yield from self.compute(step)
            elif isinstance(step, Compute):
                self.names[step.results[0]] = self.names[subject(step)]
            elif isinstance(step, Loop) and step.count == 1:
                yield from self.lines(step.body, loops)
            elif isinstance(step, Loop):
                i, label = f"i{len(loops)}", f" /* {step.label} */" if step.label else ""
                yield from self.before_loop
                yield f"for ({self.index_type} {i} = 0; {i} < {step.count}; {i}++) {{{label}"
                yield from ("    " + line for line in self.lines(step.body, [*loops, step]))
                yield "}"

    @abstractmethod
    def constant(self, value: Value, word: str) -> Iterable[str]: ...

    @abstractmethod
    def access(self, step: Load | Store, address: str) -> str: ...

    @abstractmethod
    def compute(self, step: Compute) -> Iterable[str]: ...


def _address(step: Load | Store, loops: Sequence[Loop]) -> str:
    buffer = step.pointer.buffer
    strides = [loop.strides.get(step.pointer, 0) // buffer.kind.size for loop in loops]
    terms = [f"{stride} * i{depth}" for depth, stride in enumerate(strides) if stride]
    array = f"{buffer.name}->words" if buffer.struct else buffer.name
    return f"&{array}[{' + '.join([*terms, str(step.offset // buffer.kind.size)])}]"
