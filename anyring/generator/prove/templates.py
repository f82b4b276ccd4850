"""Runs operations from their Thumb-2 templates, with a register for each name in them."""

from __future__ import annotations

from abc import abstractmethod
from functools import cache
from typing import Any

from anyring.generator.core.ir import Compute, Constant, Value, subject
from anyring.generator.core.walker import Walker


class Templates(Walker):
    def __init__(self) -> None:
        super().__init__()
        self.values: dict[Value, list[Any]] = {}  # a wide one has two words
        self.flags: dict[str, Any] = {}  # the registers that outlive an operation

    @abstractmethod
    def execute(self, mnemonic: str, operands: str, registers: dict[str, Any]) -> None: ...

    def number(self, word: int) -> int:
        """What a register holds, for this signed constant."""
        return word

    def constant(self, step: Constant) -> None:
        self.values[step.result] = [self.number(step.word)]

    def compute(self, step: Compute) -> None:
        operation, registers, immediates = step.operation, dict(self.flags), []
        if not operation.code:
            self.values[step.results[0]] = self.values[subject(step)]
            return
        for name, operand in zip(operation.parameters, step.operands, strict=True):
            if isinstance(operand, int):
                immediates.append((name, operand))
            else:
                registers.update(zip(_words(name, operand), self.values[operand], strict=True))
        for mnemonic, operands in _instructions(operation.code, tuple(immediates)):
            self.execute(mnemonic, operands, registers)
        self.flags = {name: registers[name] for name in self.flags}
        for name, result in zip(operation.results, step.results, strict=True):
            self.values[result] = [registers[word] for word in _words(name, result)]


@cache
def _instructions(
    code: tuple[str, ...], immediates: tuple[tuple[str, int], ...]
) -> list[list[str]]:
    text = "\n".join(code)
    for name, number in immediates:
        text = text.replace(f"{{{name}}}", str(number))
    return [line.split(" ", 1) for line in text.replace("{", "").replace("}", "").splitlines()]


def _words(name: str, value: Value) -> list[str]:
    return [f"{name}_lo", f"{name}_hi"] if value.wide else [name]
