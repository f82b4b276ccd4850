"""Reorders a run of AArch64 instructions so that a core which issues them in order seldom waits.

Each cycle takes the ready instructions with the longest chains behind them. The latencies are those
of LLVM's Cortex-A55. A core that reorders by itself hardly notices.
"""

import re
from collections.abc import Sequence

from anyring.generator.core.dependencies import Effects, confirm_order, must_follow

_SCALAR_LATENCY, _VECTOR_LATENCY, _SLOTS = 2, 4, 2  # a vector instruction takes a whole cycle


def _effects(line: str) -> Effects:
    """A place on the stack counts as a register. The flags are set once, for the loop's branch."""
    name, operands = line.split()[0], re.findall(r"\b[vx]\d+|\[sp[^]]*\]", line)
    if name == "tst":
        return Effects((), operands)
    if name == "str":
        return Effects(operands[1:], operands[:1])
    written = operands if name == "ld1r" else operands[:1]  # which advances its pointer
    return Effects(written, operands if name == "sri" else operands[1:])


def in_order(lines: Sequence[str]) -> list[str]:
    effects, steps = [*map(_effects, lines)], range(len(lines))
    is_vector = [bool(re.search(r"\bv\d", line)) for line in lines]

    def delay(earlier: int, later: int) -> int:
        if not any(x in effects[later].reads for x in effects[earlier].writes):
            return 0
        return _VECTOR_LATENCY if is_vector[earlier] else _SCALAR_LATENCY

    needs = [
        {j: delay(j, i) for j in range(i) if must_follow(effects[i], effects[j])} for i in steps
    ]
    chain = [0] * len(lines)
    for i in reversed(steps):
        for j, wait in needs[i].items():
            chain[j] = max(chain[j], chain[i] + max(wait, 1))

    issued: dict[int, int] = {}  # the slot that each took
    slot = 0
    while len(issued) < len(lines):
        possible = [i for i in steps if i not in issued and needs[i].keys() <= issued.keys()]
        starts = {
            i: max([slot, *(issued[j] + _SLOTS * wait for j, wait in needs[i].items())])
            for i in possible
        }
        starts = {i: at + at % _SLOTS * is_vector[i] for i, at in starts.items()}
        best = min(possible, key=lambda i: (starts[i], -chain[i]))
        issued[best] = starts[best]
        slot = starts[best] + (_SLOTS if is_vector[best] else 1)
    confirm_order(steps, list(issued), effects.__getitem__)
    return [lines[i] for i in issued]
