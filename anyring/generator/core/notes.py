"""What a generated file tells its reader about each constant, table and operation."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from textwrap import wrap

from anyring.generator.core.bounds import centre
from anyring.generator.core.check import Proof
from anyring.generator.core.ir import (
    Buffer,
    Compute,
    Constant,
    Kernel,
    Loop,
    Mark,
    Note,
    Step,
    Store,
    Twiddles,
    Value,
    subject,
    walk,
)

_WIDTH = 92


def legend(proofs: Sequence[Proof]) -> str:
    """For the top of a file."""
    steps = (step for proof in proofs for step in walk(proof.kernel.body))
    used = {s.operation.name: s.operation for s in steps if isinstance(s, Compute)}
    lines = [
        "Each line names the operation that it is part of. A twiddle z is a known residue, and is",
        "given as a power of a root of unity w where it is one. A table's twiddles are listed in",
        "order, with equal neighbours listed once. The operations:",
    ]
    for name, each in sorted(used.items()):
        if each.code:
            text = f"{name}({', '.join(each.parameters)}): {each.about}"
            lines += wrap(text, _WIDTH, initial_indent="  ", subsequent_indent="      ")
    return "\n".join(lines)


class Notes:
    """Of one kernel."""

    def __init__(self, kernel: Kernel) -> None:
        self._powers = kernel.powers
        self._exponents = {
            modulus: {centre(power, modulus): k for k, power in enumerate(powers)}
            for modulus, powers in kernel.powers.items()
        }
        self.readers: dict[Value, tuple[str, str]] = {}  # the first: its parameter and operation
        for step in reversed([*walk(kernel.body)]):
            if isinstance(step, Store):
                self.readers[step.value] = "value", "a store"
            elif isinstance(step, Compute) and step.operation.code:
                for name, operand in zip(step.operation.parameters, step.operands, strict=True):
                    if isinstance(operand, Value):
                        self.readers[operand] = name, step.operation.name
            elif isinstance(step, Compute) and step.results[0] in self.readers:
                self.readers[subject(step)] = self.readers[step.results[0]]
        self._stages = dict(stages(kernel.body))

    def roots(self) -> list[str]:
        return [
            f"Modulo {modulus}, w = {powers[1]} is a root of unity of order {len(powers)}."
            for modulus, powers in self._powers.items()
        ]

    def operation(self, step: Compute) -> str:
        stage = self._stages.get(step)
        return f"{stage}: {step.operation.name}" if stage else step.operation.name

    def constant(self, step: Constant) -> str:
        if step.about:
            return self._text(step.about)
        parameter, operation = self.readers.get(step.result, ("value", "nothing"))
        return f"{parameter} of {operation}"

    def table(self, table: Buffer) -> dict[int, list[str]]:
        """Lines of text, by the index of the first element that they describe."""
        described: dict[int, list[str]] = {}
        before: Note = ""
        for start, note in table.notes:
            if isinstance(note, str):
                lines = wrap(note, _WIDTH)
            else:
                is_repeat = isinstance(before, Twiddles) and before.residues == note.residues
                text = f"{note.form}, for the same z" if is_repeat else self._text(note)
                lines = wrap(text, _WIDTH, initial_indent="- ", subsequent_indent="  ")
            described.setdefault(start, []).extend(lines)
            before = note
        return described

    def _text(self, note: Note) -> str:
        if isinstance(note, str):
            return note
        q = note.modulus
        residues = [residue for residue, _ in groupby(centre(z, q) for z in note.residues)]
        return f"{note.form}, for q = {q} and z = {self._twiddles(q, residues)}"

    def _twiddles(self, q: int, residues: Sequence[int]) -> str:
        """As powers of w, perhaps times one scale. Equal neighbours are listed once."""
        exponents = self._exponents.get(q, {})
        if len(residues) == 1:
            is_power = residues[0] != 1 and residues[0] in exponents
            return f"w^{exponents[residues[0]]} = {residues[0]}" if is_power else str(residues[0])
        scale = 1 if residues[0] in exponents else residues[0]
        ratios = [centre(z * pow(scale, -1, q), q) for z in residues] if exponents and scale else []
        if not ratios or not all(ratio in exponents for ratio in ratios):
            return ", ".join(map(str, residues))
        power = "w^k" if scale == 1 else f"{scale} w^k"
        return f"{power}, with k = {', '.join(str(exponents[ratio]) for ratio in ratios)}"


def stages(steps: Sequence[Step]) -> Iterator[tuple[Step, str]]:
    """An operation is part of the stage that the next mark in its loop ends."""
    stage = ""
    for step in reversed(steps):
        if isinstance(step, Loop):
            stage = ""
            yield from stages(step.body)
        elif isinstance(step, Mark):
            stage = step.label.partition(" modulo ")[0]
        else:
            yield step, stage
