"""Writes a kernel's tables and body as C: the part that words and vectors share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from textwrap import indent, wrap

from anyring.generator.core.header import comment
from anyring.generator.core.ir import (
    Buffer,
    Compute,
    Constant,
    Kernel,
    Load,
    Loop,
    Step,
    Store,
    Value,
    subject,
)
from anyring.generator.core.notes import Notes
from anyring.generator.core.operation import Operation


class CFunction(ABC):
    """A value is named for what it is, with a number that sets it apart from its like."""

    index_type = "int32_t"
    before_loop: tuple[str, ...] = ()

    def __init__(self, kernel: Kernel) -> None:
        self.kernel, self.notes = kernel, Notes(kernel)
        self._names: dict[Value, str] = {}
        self._uses: Counter[str] = Counter()

    @abstractmethod
    def type_of(self, is_wide: bool) -> str: ...

    @abstractmethod
    def table_declaration(self, table: Buffer) -> str: ...

    @abstractmethod
    def declarations(self) -> Iterator[str]: ...

    @abstractmethod
    def constant(self, word: str) -> str: ...

    @abstractmethod
    def load(self, step: Load, address: str) -> str: ...

    @abstractmethod
    def store(self, step: Store, address: str, value: str) -> str: ...

    @abstractmethod
    def code(self, operation: Operation) -> Sequence[str]:
        """Lines of the form `{name} = expression`."""

    def tables(self) -> Iterator[str]:
        for table in self.kernel.tables:
            words, notes, lines = table.words or [], self.notes.table(table), []
            for start, end in pairwise([*notes, len(words)]):
                lines.append(comment(f"From element {start} on. " + "\n".join(notes[start])))
                lines += wrap(" ".join(f"{word}," for word in words[start:end]), 96)
            rows = indent("\n".join(lines), "    ")
            yield f"static const {self.table_declaration(table)} = {{\n{rows}\n}};"

    def body(self) -> str:
        lines = [*self.declarations(), *self._lines(self.kernel.body, ())]
        return indent("\n".join(lines), "    ")

    def _define(self, stem: str, expression: str, is_wide: bool = False) -> tuple[str, str]:
        """The name, and the line."""
        self._uses[stem] += 1
        name = f"{stem}_{self._uses[stem]}"
        return name, f"const {self.type_of(is_wide)} {name} = {expression};"

    def _lines(self, steps: Sequence[Step], loops: Sequence[Loop]) -> Iterator[str]:
        for step in steps:
            if isinstance(step, Constant) and step.result in self.notes.readers:
                word = str(step.word) if step.word > -(1 << 31) else "INT32_MIN"
                role, _ = self.notes.readers[step.result]
                stem = role if len(role) > 1 else "constant"
                self._names[step.result], line = self._define(stem, self.constant(word))
                yield f"{line} {comment(self.notes.constant(step))}"
            elif isinstance(step, Load):
                stem = step.pointer.buffer.name
                if step.pointer.buffer.words is not None:
                    role, _ = self.notes.readers[step.result]
                    stem = role if len(role) > 1 else "twiddle"
                expression = self.load(step, _address(step, loops))
                self._names[step.result], line = self._define(stem, expression)
                yield line
            elif isinstance(step, Store):
                yield self.store(step, _address(step, loops), self._names[step.value]) + ";"
            elif isinstance(step, Compute) and step.operation.code:
                yield from self._compute(step)
            elif isinstance(step, Compute):
                self._names[step.results[0]] = self._names[subject(step)]
            elif isinstance(step, Loop) and step.count == 1:
                yield from self._lines(step.body, loops)
            elif isinstance(step, Loop):
                i, label = f"i{len(loops)}", f" /* {step.label} */" if step.label else ""
                yield from self.before_loop
                yield f"for ({self.index_type} {i} = 0; {i} < {step.count}; {i}++) {{{label}"
                yield from ("    " + line for line in self._lines(step.body, [*loops, step]))
                yield "}"

    def _compute(self, step: Compute) -> Iterator[str]:
        operation = step.operation
        operands = (str(x) if isinstance(x, int) else self._names[x] for x in step.operands)
        names = dict(zip(operation.parameters, operands, strict=True))
        yield f"/* {self.notes.operation(step)} */"
        for template in self.code(operation):
            target, expression = template.split(" = ")
            field = target.strip("{}")
            stem = operation.name if field == "out" else field
            is_wide = operation.wide and field in operation.results
            names[field], line = self._define(stem, expression.format(**names), is_wide)
            yield line
        self._names.update(zip(step.results, (names[r] for r in operation.results), strict=True))


def _address(step: Load | Store, loops: Sequence[Loop]) -> str:
    buffer = step.pointer.buffer
    strides = [loop.strides.get(step.pointer, 0) // buffer.kind.size for loop in loops]
    terms = [f"{stride} * i{depth}" for depth, stride in enumerate(strides) if stride]
    array = f"{buffer.name}->words" if buffer.struct else buffer.name
    return f"&{array}[{' + '.join([*terms, str(step.offset // buffer.kind.size)])}]"
