"""An operation: a few instructions, and the rule that says what they need and what they give."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from anyring.generator.core.bounds import Bound

Rule = Callable[..., Bound | tuple[Bound, ...]]

# What an operation does with a residue, a value of which only the class modulo q matters:
#   refuses  it depends on the very integer, as a shift does
#   keeps    congruent operands give congruent results, so the checker may reduce an operand first
#   lifts    the same, but the result is an integer, and may never be reduced
# An operand named `modulus` says that the operation works modulo that number.
Residues = Literal["refuses", "keeps", "lifts"]


@dataclass(frozen=True, eq=False)
class Operation:
    """The rule maps the operands' bounds to the results', or raises BoundError.

    `code` is read by the printer of the target that defines it. It names operands as the rule
    does, in braces; any other name is a temporary. A result named like an operand replaces it.
    An operation without code is a statement about that operand, and costs nothing.
    """

    name: str
    rule: Rule
    code: tuple[str, ...]
    parameters: tuple[str, ...]
    results: tuple[str, ...]
    wide: bool = False  # the results have twice the bits of a lane
    residues: Residues = "refuses"

    @property
    def is_runnable(self) -> bool:
        """False of a shared rule, until a target has spelled it."""
        return bool(self.code) or (self.results[0] in self.parameters and not self.wide)

    def spelled(self, *code: str, lane_bits: int = 32) -> Operation:
        """One target's form of a rule that several share."""
        return replace(self, code=code, rule=partial(self.rule, lane_bits=lane_bits))


def operation(
    *code: str, results: str = "out", wide: bool = False, residues: Residues = "refuses"
) -> Callable[[Rule], Operation]:
    def define(rule: Rule) -> Operation:
        parameters = tuple(inspect.getfullargspec(inspect.unwrap(rule)).args)
        names = tuple(results.split())
        return Operation(rule.__name__, rule, code, parameters, names, wide, residues)

    return define
