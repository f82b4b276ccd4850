"""Linear maps as straight-line programs of additions and subtractions."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

Form = tuple[int, ...]  # a value, named by its coefficient on each input
T = TypeVar("T")


class Gate(NamedTuple):
    """left + sign right"""

    left: Form
    sign: int
    right: Form


@dataclass
class Network:
    """A value that is asked for twice is computed once, however it was reached."""

    size: int
    gates: dict[Form, Gate] = field(default_factory=dict)
    outputs: list[Form] = field(default_factory=list)

    def input(self, index: int) -> Form:
        return tuple(int(k == index) for k in range(self.size))

    def combine(self, left: Form, sign: int, right: Form) -> Form:
        form = tuple(a + sign * b for a, b in zip(left, right, strict=True))
        if sorted(form) != [0] * (self.size - 1) + [1]:
            self.gates.setdefault(form, Gate(left, sign, right))
        return form

    def times(self, form: Form, power_of_two: int) -> Form:
        if power_of_two == 1:
            return form
        half = self.times(form, power_of_two // 2)
        return self.combine(half, 1, half)

    def apply(self, read: Callable[[int], T], combine: Callable[[T, int, T], T]) -> Iterator[T]:
        """The outputs in order, each computed when it is needed."""
        values: dict[Form, T] = {}

        def value(form: Form) -> T:
            if form not in values:
                if gate := self.gates.get(form):
                    values[form] = combine(value(gate.left), gate.sign, value(gate.right))
                else:
                    values[form] = read(form.index(1))
            return values[form]

        return map(value, self.outputs)

    def transposed(self) -> Network:
        """The same gates run backwards compute the transposed matrix."""
        result = Network(len(self.outputs))
        flows: dict[Form, list[tuple[int, Form]]] = {}
        for index, form in enumerate(self.outputs):
            flows.setdefault(form, []).append((1, result.input(index)))
        for form, gate in reversed(self.gates.items()):
            if form in flows:
                sign, total = result._sum(flows[form])
                flows.setdefault(gate.left, []).append((sign, total))
                flows.setdefault(gate.right, []).append((sign * gate.sign, total))
        for index in range(self.size):
            sign, total = result._sum(flows[self.input(index)])
            if sign < 0:  # -t = t - 2t
                total = result.combine(total, -1, result.times(total, 2))
            result.outputs.append(total)
        return result

    def _sum(self, terms: Sequence[tuple[int, Form]]) -> tuple[int, Form]:
        (sign, total), *rest = sorted(terms, key=lambda term: -term[0])
        for other_sign, other in rest:
            total = self.combine(total, sign * other_sign, other)
        return sign, total
