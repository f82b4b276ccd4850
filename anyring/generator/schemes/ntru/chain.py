"""The steps of m4/exponentiate.c: a shortest addition chain that keeps one value aside.

On the Cortex-M4, divsteps modulo 3 take 1.3 to 1.5 times the modelled cycles of this.
"""

from __future__ import annotations

from collections import deque
from itertools import product

ABOUT_CHAIN = "Each step from p(j) to p(j + k): 3^k modulo n, which is p(k), and if p(j) is kept."


def inversion_chain(n: int) -> str:
    """From p(1) to p(n - 2), as a C initialiser. The search is breadth first."""
    paths: dict[tuple[int, int], list[str]] = {(1, 0): []}
    waiting = deque(paths)
    while waiting[0][0] != n - 2:
        state = waiting.popleft()
        for keeps, other in product((0, 1), ("ITSELF", "KEPT", "OPERAND")):
            power, kept = state[0], state[0] if keeps else state[1]
            addend = {"ITSELF": power, "KEPT": kept, "OPERAND": 1}[other]
            reached = power + addend, kept
            if addend and reached[0] <= n - 2 and reached not in paths:
                paths[reached] = [*paths[state], f"{{{pow(3, addend, n)}, {other}, {keeps}}}"]
                waiting.append(reached)
    return "{ \\\n    " + ", \\\n    ".join(paths[waiting[0]]) + "}"
