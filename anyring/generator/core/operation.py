"""An operation: its instructions, its rule, its meaning and its C, all in one place."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

from anyring.generator.core.bounds import Bound

Rule = Callable[..., Bound | tuple[Bound, ...]]

# What an operation does with a residue, a value of which only the class modulo q matters:
#   refuses  it depends on the very integer, as a shift does
#   keeps    congruent operands give congruent results, so the checker may reduce an operand first
#   lifts    the same, but the result is an integer, and may never be reduced
# An operand named `modulus` says that the operation works modulo that number.
OnResidues = Literal["refuses", "keeps", "lifts"]


@dataclass(frozen=True)
class Meaning:
    """What an operation computes modulo one number, once its bounds are checked.

    The function takes the Residues of polynomials.py and the operands, and gives the result, or a
    list of results. It `sees` each operand as a number, as a word in any form of words.py, or as
    the list of a vector's lanes. The first two hold in each lane of a vector.
    """

    function: Callable[..., Any]
    sees: Literal["numbers", "words", "vectors"]
    takes_top_bits: bool = False  # of a 16-bit lane, which only a proof modulo 2^16 can follow


of_numbers = partial(Meaning, sees="numbers")
of_words = partial(Meaning, sees="words")
of_vectors = partial(Meaning, sees="vectors")


@dataclass(frozen=True, eq=False)
class Operation:
    """The rule maps the operands' bounds to the results', or raises BoundError.

    `code` is Thumb-2, or for a vector target lines of `{name} = intrinsics`. `c` is such lines for
    portable C. Both name operands as the rule does, in braces; any other name is a temporary. A
    result named like an operand replaces it. An operation without code is a statement about that
    operand, and costs nothing.
    """

    name: str
    about: str  # one paragraph, which a generated file repeats
    rule: Rule
    code: tuple[str, ...]
    parameters: tuple[str, ...]
    results: tuple[str, ...]
    cost: int  # in simple instructions
    wide: bool = False  # the results have twice the bits of a lane
    residues: OnResidues = "refuses"
    meaning: Meaning | None = None  # needed only of what a multiplier uses
    c: tuple[str, ...] = ()

    @property
    def is_runnable(self) -> bool:
        """False of a shared rule, until a target has spelled it."""
        return bool(self.code) or (self.results[0] in self.parameters and not self.wide)

    def spelled(self, *code: str, lane_bits: int = 32, c: Sequence[str] = ()) -> Operation:
        """One target's form of a rule that several share."""
        takes_bits = "lane_bits" in inspect.signature(self.rule).parameters
        rule = partial(self.rule, lane_bits=lane_bits) if takes_bits else self.rule
        return replace(self, code=code, c=tuple(c), rule=rule, cost=len(code))


def operation(
    *code: str,
    results: str = "out",
    wide: bool = False,
    residues: OnResidues = "refuses",
    meaning: Meaning | None = None,
    c: Sequence[str] = (),
    cost: int | None = None,
    name: str = "",
    about: str = "",
    parameters: Sequence[str] = (),
) -> Callable[[Rule], Operation]:
    """The name, the description and the parameters are the rule's own, unless they are given."""

    def define(rule: Rule) -> Operation:
        paragraph = (about or rule.__doc__ or "").split("\n\n")[0]
        return Operation(
            name or rule.__name__,
            " ".join(paragraph.split()),
            rule,
            code,
            tuple(parameters or inspect.getfullargspec(inspect.unwrap(rule)).args),
            tuple(results.split()),
            len(code) if cost is None else cost,
            wide,
            residues,
            meaning,
            tuple(c),
        )

    return define
