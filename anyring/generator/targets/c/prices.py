"""Prices a kernel for a vector target by the instructions that its C names."""

from __future__ import annotations

import re
from collections.abc import Sequence

from anyring.generator.core.ir import S16, Kernel, Loop, Step
from anyring.generator.targets.c.primitives import SCALAR, Dialect
from anyring.generator.targets.c.printer import WordFunction
from anyring.generator.targets.vector.printer import LaneFunction

_CALL = re.compile(r"(\w+)\((?![-\d]|INT32_MIN)")  # a repeated constant stays in its register
_REMAINDER = 20  # scalar instructions, for each lane


def _calls(dialect: Dialect, text: str) -> int:
    total = 0
    for name in _CALL.findall(text):
        if name.startswith(dialect.prefix):
            total += _calls(dialect, dialect.bodies[name.removeprefix(dialect.prefix)])
        elif name == f"{SCALAR.prefix}remainder":
            total += _REMAINDER * dialect.lanes
        else:
            total += next((n for pattern, n in dialect.weights if re.search(pattern, name)), 1)
    return total


def price(kernel: Kernel, dialect: Dialect) -> int:
    """In simple instructions. A loop's branch counts as one."""
    function = LaneFunction(S16) if kernel.lane is S16 else WordFunction(dialect)

    def executed(steps: Sequence[Step]) -> int:
        return sum(
            step.count * (executed(step.body) + 1)
            if isinstance(step, Loop)
            else sum(_calls(dialect, line) for line in function.lines([step]))
            for step in steps
        )

    return executed(kernel.body)
