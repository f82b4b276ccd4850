"""The rotations that the Cortex-M4's Keccak puts off.

A word is rotated only by the shifted operand of the instruction that uses it, so each is held with
a *debt*: the amount by which it has still to be rotated left.
"""

from __future__ import annotations

import random
from functools import cache

from anyring.generator.symmetric.allocation import Action
from anyring.generator.symmetric.keccak_round import Order, round_steps

Debts = dict[str, int]


def _owed(step: Action, debts: Debts) -> list[int]:
    pairs = zip(step.operands, step.rotations, strict=True)
    return [(debts.get(name, 0) + turn) % 32 for name, turn in pairs]


def _settle(sources: dict[str, tuple[str, int]]) -> Debts | None:
    """Each word owes what its source does, and a turn more. Round a cycle the turns must cancel."""
    debts: Debts = {}
    for name in sources:
        path = []
        while name not in debts and name not in path:
            path.append(name)
            name = sources[name][0]
        debts.setdefault(name, 0)
        for word in reversed(path):
            source, turn = sources[word]
            debt = (debts[source] + turn) % 32
            if debts.setdefault(word, debt) != debt:
                return None
    return debts


@cache
def steady_debts(order: Order) -> Debts:
    """The debt of each word, such that every round ends as it began.

    A result takes the debt of either operand. Chi's inputs take it from theta's effect, so it does
    not build up in the lanes, and one choice in hundreds closes the cycle through the parities.
    """
    steps, chooser = round_steps(order), random.Random(0)
    for _ in range(10_000):
        sources = {}
        for step in steps:
            is_free = step.result[0] not in "BM" and step.operands[1][0] != "K"
            choice = chooser.randrange(2) if is_free else 0
            sources[step.result] = step.operands[choice], step.rotations[choice]
            if step.result.endswith("'"):
                sources[step.result[:-1]] = step.result, 0
        if debts := _settle(sources):
            return debts
    raise ValueError("found no debts that repeat from round to round")


def logic(step: Action, debts: Debts, wanted: Debts, result: str, sources: list[str]) -> list[str]:
    """Notes the result's debt. One in `wanted` is met, if need be by a rotation of its own."""
    owed = _owed(step, debts)
    goal = wanted.get(step.result, 0)
    if step.kind == "eor" and owed[1] == goal:
        owed, sources = owed[::-1], sources[::-1]
    turn = (owed[0] - owed[1]) % 32
    shifted = f"{sources[1]}, ror #{turn}" if turn else sources[1]
    lines = [f"{step.kind} {result}, {sources[0]}, {shifted}"]
    debts[step.result] = wanted.get(step.result, owed[0])
    return lines + rotation(result, result, debts[step.result] - owed[0])


def rotation(result: str, source: str, right: int) -> list[str]:
    if right % 32:
        return [f"ror {result}, {source}, #{right % 32}"]
    return [f"mov {result}, {source}"] if result != source else []
