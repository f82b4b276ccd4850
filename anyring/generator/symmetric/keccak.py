"""Keccak-f[1600] for the Cortex-M4, in two forms.

The fast one has four rounds: the first, which reads the caller's state; two that loop; and the
last, which writes it back. The compact one, for -Os, loops over one round, between a part that only
reads and one that only writes. In both, words wait in floating-point registers and on the stack.
"""

from __future__ import annotations

from anyring.generator.symmetric.allocation import Action, Residence, group_loads, live_after, spill
from anyring.generator.symmetric.keccak_debts import Debts, steady_debts
from anyring.generator.symmetric.keccak_order import COMPACT, FAST
from anyring.generator.symmetric.keccak_printer import POINTER, Form, qualified, write
from anyring.generator.symmetric.keccak_round import (
    LANE_WORDS,
    REGISTERS,
    Order,
    column_of,
    entering,
    grouped_round,
    later_uses,
    round_steps,
    summed_early,
)
from anyring.generator.targets.m4.listing import Listing

PROLOGUE = [Action("argument", POINTER), Action("store", "", (POINTER,))]


def _first_round(end: Residence) -> list[Action]:
    start = Residence(frozenset(), frozenset({*LANE_WORDS, "K0", "K1"}))
    later = later_uses(round_steps(FAST))
    steps, _ = spill(round_steps(FAST, first=True), REGISTERS - 1, start, later, end)
    return PROLOGUE + [
        Action("input", step.result, (POINTER,)) if step.result in LANE_WORDS else step
        for step in group_loads(steps, REGISTERS - 1, end.registers, LANE_WORDS)
    ]


def _ending(steps: list[Action], end: Residence) -> list[Action]:
    """With the transfers that they need, after the loop."""
    registers, storage = entering(end)
    needed = {name for step in steps for name in step.operands}
    steps, _ = spill(steps, REGISTERS, Residence(registers & needed, storage | {POINTER}), [])
    # Up to the loop's branch, even what is not needed here must keep its register.
    keep = Action("keep", "", tuple(sorted(registers)))
    return [keep, *group_loads(steps, REGISTERS, [], LANE_WORDS)]


def _last_round(end: Residence) -> list[Action]:
    steps = []
    for step in round_steps(FAST, last=True):
        steps.append(step)
        if step.result.endswith("'"):
            steps.append(Action("output", "", (step.result, POINTER)))
    return _ending(steps, end)


def _fetching_constants(steps: list[Action], end: Residence) -> list[Action]:
    """The same round, with the fetch of the round constants where a register is first free."""
    live = live_after(steps, end.registers)
    at = next(i for i, step in enumerate(steps) if step.kind == "eor" and len(live[i]) < REGISTERS)
    assert not any(step.result in ("K0", "K1") for step in steps[:at])
    return [*steps[: at + 1], Action("constants", "cursor"), *steps[at + 1 :]]


def _steady_in(order: Order, index: int) -> Debts:
    """The steady debts, as that part of the listing names them."""
    debts = steady_debts(order)
    return {qualified(step.result, index): debts[step.result] for step in round_steps(order)}


def _fast() -> Form:
    steady, end = grouped_round(FAST, loops_alone=False)
    wanted = {name: debt for name, debt in _steady_in(FAST, 0).items() if name[0] != "C"}
    wanted |= _steady_in(FAST, 1) | _steady_in(FAST, 2)
    for step in round_steps(FAST):
        # Each output of chi can take its debt from one of the first three inputs.
        if step.result.endswith("'") or step.result[:2] in ("B0", "B1", "B2"):
            wanted[qualified(step.result, 3)] = 0
    parts = {
        "Round 0": _first_round(end),
        "Rounds 1, 3, ... 21": _fetching_constants(steady, end),
        "Rounds 2, 4, ... 22": steady,
        "Round 23": _last_round(end),
    }
    return Form(parts, range(1, 23), end, wanted)


def _reading(end: Residence) -> tuple[list[Action], Debts]:
    """Leaves the state as a round would: each word with its debt, and the parities begun."""
    debts = steady_debts(COMPACT)
    steps, wanted = [], {}
    sums: dict[str, str] = {}
    for lane in sorted({word[:3] for word in LANE_WORDS}):
        words = f"{lane}0", f"{lane}1"
        steps += [
            Action("half of a lane", words[0], (POINTER,)),
            Action("lane", words[1], (POINTER,)),
        ]
        for word in words:
            steps.append(Action("ror", f"{word}'", (word,)))
            wanted[f"{word}'"] = debts[word]
            column = column_of(word)
            early = sorted(summed_early(COMPACT, column))
            if word in early[1:]:
                result = f"P{column}'" if word == early[-1] else f"S{word[1:]}"
                steps.append(Action("eor", result, (sums[column], f"{word}'"), (0, 0)))
                if debts[f"P{column}"] in (debts[each] for each in early if each <= word):
                    wanted[result] = debts[f"P{column}"]
            if word in early:
                sums[column] = steps[-1].result
    start = Residence(frozenset({POINTER}), frozenset())
    kept = [*sorted(end.registers), *[""] * len(LANE_WORDS), *sorted(end.storage)]
    steps, _ = spill(steps, REGISTERS, start, kept, end)
    return PROLOGUE + steps, {qualified(name, 0): debt for name, debt in wanted.items()}


def _writing(end: Residence) -> list[Action]:
    lanes = sorted({word[:3] for word in LANE_WORDS})
    lanes.sort(key=lambda lane: not {f"{lane}0'", f"{lane}1'"} & end.registers)
    return _ending([Action("output", "", (f"{n}0", f"{n}1", POINTER)) for n in lanes], end)


def _compact() -> Form:
    steady, end = grouped_round(COMPACT, loops_alone=True)
    reading, wanted = _reading(end)
    parts = {
        "Reads the state": reading,
        "Rounds 0 to 23": _fetching_constants(steady, end),
        "Writes the state": _writing(end),
    }
    return Form(parts, range(24), end, wanted | _steady_in(COMPACT, 1))


def listing() -> Listing:
    code = Listing("Keccak-f[1600] on bit-interleaved lanes.", "symmetric.h", "SYMMETRIC_NAMESPACE")
    code.conditional("#ifdef __OPTIMIZE_SIZE__")
    write(code, _compact())
    code.conditional("#else")
    write(code, _fast())
    code.conditional("#endif")
    return code
