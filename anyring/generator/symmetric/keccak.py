"""Keccak-f[1600] for the Cortex-M4.

The listing has four rounds: the first, which reads the caller's state; two that loop; and the
last, which writes it back. In between, words wait in floating-point registers and on the stack.
A word is rotated only by the shifted operand of the instruction that uses it, so each is held with
a debt: the amount by which it has still to be rotated left.
"""

from __future__ import annotations

import random
from itertools import accumulate

from anyring.generator.symmetric.allocation import (
    Residence,
    Step,
    colour,
    group_loads,
    live_after,
    spill,
)
from anyring.generator.symmetric.keccak_round import (
    LANE_WORDS,
    REGISTERS,
    ROUND_CONSTANTS,
    Order,
    Row,
    entering,
    half_of,
    later_uses,
    round_steps,
    steady_round,
)
from anyring.generator.symmetric.storage import find_homes
from anyring.generator.targets.m4.listing import Listing

# Found by keccak_search.py. Any order gives the right answer.
ORDER = Order(
    columns=((4, 0), (3, 0), (1, 1), (2, 0), (2, 1), (0, 0), (0, 1), (3, 1), (4, 1), (1, 0)),
    rows=(
        Row(plane=2, half=1, first=4, summed=15),
        Row(plane=0, half=1, first=3, summed=31),
        Row(plane=3, half=1, first=1, summed=15),
        Row(plane=1, half=1, first=3, summed=11),
        Row(plane=0, half=0, first=1, summed=29),
        Row(plane=4, half=0, first=4, summed=31),
        Row(plane=3, half=0, first=0, summed=31),
        Row(plane=1, half=0, first=4, summed=31),
        Row(plane=2, half=0, first=1, summed=23),
        Row(plane=4, half=1, first=2, summed=17),
    ),
)
FIRST_DEBT_SEED = 18131  # any gives the right answer; with this one the first try succeeds

CORE = [*(f"r{i}" for i in range(13)), "lr"]
CONSTANT_HOMES = {"K0@1": "s0", "K1@1": "s1", "K0@2": "s2", "K1@2": "s3"}
NEXT_CONSTANTS = "s4"
FLOATS = [f"s{i}" for i in range(5, 32)]
ITERATIONS = 11
POINTER = "state"
TITLES = ("Round 0", "Rounds 1, 3, ... 21", "Rounds 2, 4, ... 22", "Round 23")

Debts = dict[str, int]


def _first_round(end: Residence) -> list[Step]:
    start = Residence(frozenset(), frozenset({*LANE_WORDS, "K0", "K1"}))
    later = later_uses(round_steps(ORDER))
    steps, _ = spill(round_steps(ORDER, first=True), REGISTERS - 1, start, later, end)
    return [Step("argument", POINTER), Step("store", "", (POINTER,))] + [
        Step("input", step.result, (POINTER,)) if step.result in LANE_WORDS else step
        for step in group_loads(steps, REGISTERS - 1, end.registers)
    ]


def _last_round(end: Residence) -> list[Step]:
    steps = []
    for step in round_steps(ORDER, last=True):
        steps.append(step)
        if step.result.endswith("'"):
            steps.append(Step("output", "", (step.result, POINTER)))
    registers, storage = entering(end)
    steps, _ = spill(steps, REGISTERS, Residence(registers, storage | {POINTER}), [])
    return group_loads(steps, REGISTERS, [])


def _fetching_constants(steps: list[Step], end: Residence) -> list[Step]:
    """The same round, with the fetch of the round constants where a register is first free."""
    live = live_after(steps, end.registers)
    at = next(i for i, step in enumerate(steps) if step.kind == "eor" and len(live[i]) < REGISTERS)
    return [*steps[: at + 1], Step("constants", "cursor"), *steps[at + 1 :]]


def _qualified(step: Step, index: int) -> Step:
    """With names for the whole listing: the outputs of a round are the inputs of the next."""

    def qualify(name: str) -> str:
        if name in ("", POINTER):
            return name
        return f"{name[:-1]}@{index + 1}" if name.endswith("'") else f"{name}@{index}"

    return step._replace(result=qualify(step.result), operands=tuple(map(qualify, step.operands)))


def _owed(step: Step, debts: Debts) -> list[int]:
    pairs = zip(step.operands, step.rotations, strict=True)
    return [(debts.get(name, 0) + turn) % 32 for name, turn in pairs]


def _steady_debts() -> Debts:
    """The debt of each word, such that every round ends as it began.

    A result takes the debt of either operand. Chi's inputs take it from theta's effect, so it does
    not build up in the lanes, and one choice in thousands closes the cycle through the parities.
    """
    steps = round_steps(ORDER)
    free = [step.result[0] not in "BM" and step.operands[1][0] != "K" for step in steps]
    for seed in range(FIRST_DEBT_SEED, FIRST_DEBT_SEED + 1_000_000):
        chooser = random.Random(seed)
        choices = [chooser.randrange(2) if is_free else 0 for is_free in free]
        inputs: Debts = {}
        for _ in range(6):
            debts = dict(inputs)
            for step, choice in zip(steps, choices, strict=True):
                debts[step.result] = _owed(step, debts)[choice]
            outputs = {name[:-1]: debt for name, debt in debts.items() if name.endswith("'")}
            if outputs == inputs:
                return debts
            inputs = outputs
    raise ValueError("found no debts that repeat from round to round")


def _wanted_debts() -> Debts:
    """The debts that must be met, if need be by a rotation of its own."""
    steady = _steady_debts()
    wanted = {}
    for step in round_steps(ORDER):
        name = step.result
        for index in (0, 1, 2) if name[0] != "C" else (1, 2):
            wanted[_qualified(step, index).result] = steady[name]
        # Each output of chi can take its debt from one of the first three inputs.
        if name.endswith("'") or (name[0] == "B" and name[1] in "012"):
            wanted[_qualified(step, 3).result] = 0
    return wanted


def _logic(step: Step, debts: Debts, wanted: Debts, result: str, sources: list[str]) -> list[str]:
    owed = _owed(step, debts)
    goal = wanted.get(step.result, 0)
    if step.kind == "eor" and owed[1] == goal:
        owed, sources = owed[::-1], sources[::-1]
    turn = (owed[0] - owed[1]) % 32
    lines = [f"{step.kind} {result}, {sources[0]}, {sources[1]}" + f", ror #{turn}" * bool(turn)]
    debts[step.result] = wanted.get(step.result, owed[0])
    if turn := (debts[step.result] - owed[0]) % 32:
        lines.append(f"ror {result}, {result}, #{turn}")
    return lines


def _load(name: str, register: str, homes: dict[str, str]) -> list[str]:
    if name not in homes:  # a constant of the first or last round
        constant = half_of(ROUND_CONSTANTS[0 if name.endswith("@0") else -1], int(name[1]))
        high = [f"movt {register}, #{constant >> 16}"] if constant >> 16 else []
        return [f"movw {register}, #{constant & 0xFFFF}", *high]
    return [f"{'vmov' if homes[name][0] == 's' else 'ldr'} {register}, {homes[name]}"]


def _store(home: str, register: str) -> str:
    return f"vmov {home}, {register}" if home[0] == "s" else f"str {register}, {home}"


def _print_rounds(
    code: Listing,
    steps: list[Step],
    starts: list[int],
    places: list[dict[str, str]],
    homes: dict[str, str],
) -> None:
    odd_halves = [half_of(constant, 1) for constant in ROUND_CONSTANTS[2:-1:2]]
    assert odd_halves.count(odd_halves[-1]) == 1, "this constant ends the loop"
    debts: Debts = {}
    wanted = _wanted_debts()
    loop = code.new_label()
    for time, step in enumerate(steps):
        if time == starts[3]:
            code.emit(f"bne {loop}")
        if time in starts:
            code.comment(TITLES[starts.index(time)])
        if time == starts[1]:
            code.label(loop)
        result = places[time].get(step.result, "")
        sources = [places[time - 1][name] for name in step.operands]
        if "K1@2" in step.operands:
            code.emit(f"cmp {sources[1]}, #{odd_halves[-1]}")
        if step.kind in ("eor", "bic"):
            code.emit(*_logic(step, debts, wanted, result, sources))
        elif step.kind == "load" and step.result in CONSTANT_HOMES:
            # Without an FPU it comes straight from the table, whose pointer has already moved on.
            offset = 4 * int(CONSTANT_HOMES[step.result][1:]) - 16
            direct = [f"vmov {result}, {NEXT_CONSTANTS}", f"ldr {result}, [{result}, #{offset}]"]
            code.emit(*_load(step.result, result, homes), without_fpu=direct)
        elif step.kind == "load":
            code.emit(*_load(step.result, result, homes))
        elif step.kind == "store":
            code.emit(_store(homes[step.operands[0]], sources[0]))
        elif step.kind == "input":
            code.emit(f"ldr {result}, [{sources[0]}, #{4 * LANE_WORDS.index(step.result[:4])}]")
        elif step.kind == "output":
            offset = 4 * LANE_WORDS.index(step.operands[0][:4])
            code.emit(f"str {sources[0]}, [{sources[1]}, #{offset}]")
        elif step.kind == "constants":
            code.emit(f"vmov {result}, {NEXT_CONSTANTS}")
            code.emit(f"vldm {result}!, {{s0-s3}}", without_fpu=[f"add {result}, {result}, #16"])
            code.emit(f"vmov {NEXT_CONSTANTS}, {result}")


def listing() -> Listing:
    steady, end = steady_round(ORDER)
    steady = group_loads(steady, REGISTERS, end.registers)
    rounds = [_first_round(end), _fetching_constants(steady, end), steady, _last_round(end)]
    steps = [_qualified(step, index) for index, part in enumerate(rounds) for step in part]
    starts = [0, *accumulate(map(len, rounds[:-1]))]
    loop = range(starts[1], starts[3])
    in_registers, in_storage = ({f"{n[:-1]}@1": f"{n[:-1]}@3" for n in sorted(s)} for s in end)
    steps, homes, frame = find_homes(steps, FLOATS, loop, ITERATIONS, in_storage)
    places = colour(steps, CORE, loop, in_registers)

    code = Listing("Keccak-f[1600] on bit-interleaved lanes.", "symmetric.h", "SYMMETRIC_NAMESPACE")
    with code.function("KeccakF1600_StatePermute", "(uint64_t state[25])"):
        code.emit("push {r4-r11, lr}", "vpush {s16-s31}", f"sub sp, sp, #{frame}")
        code.load_address("r1", "round_constants")
        code.emit(f"vmov {NEXT_CONSTANTS}, r1")
        _print_rounds(code, steps, starts, places, homes | CONSTANT_HOMES)
        code.emit(f"add sp, sp, #{frame}", "vpop {s16-s31}", "pop {r4-r11, pc}")
    halves = [half_of(constant, half) for constant in ROUND_CONSTANTS[1:-1] for half in range(2)]
    code.table("round_constants", "Of rounds 1 to 22: the even bits, then the odd.", halves)
    return code
