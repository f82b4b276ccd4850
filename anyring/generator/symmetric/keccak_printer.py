"""Gives the steps of a Cortex-M4 Keccak their registers and homes, and writes the function."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from anyring.generator.core.dependencies import Effects, must_follow
from anyring.generator.core.integers import round_up
from anyring.generator.symmetric.allocation import Action, Residence, colour
from anyring.generator.symmetric.keccak_debts import Debts, logic, rotation
from anyring.generator.symmetric.keccak_round import LANE_WORDS, ROUND_CONSTANTS, half_of
from anyring.generator.symmetric.storage import find_homes
from anyring.generator.targets.m4.listing import Listing
from anyring.generator.targets.m4.parking import FLOATING, fetch, park, stack_slots

CORE = [*(f"r{i}" for i in range(13)), "lr"]
POINTER = "state"
END_OF_TABLE = 2  # no constant's even bits are that
_NAMES = """\
Each line names the word that it makes or moves. x is its column, y its plane, and h says whether
it has the even bits of a lane or the odd. A word may still owe a rotation, which each use applies.
  Axyh: a lane. Cxyh, Sxyh, Pxh: theta's parities, so far. Dxh: theta's effect.
  Bxyh: chi's input. Mxyh: what chi adds. I00h: before iota. Kh: the round constant."""


class Form(NamedTuple):
    """A part that runs once, a loop over one part for each round, and a part that runs once."""

    parts: dict[str, list[Action]]  # by title
    looped: range  # the rounds that the loop runs
    edge: Residence  # where each part but the last leaves the words
    wanted: Debts


def qualified(name: str, index: int) -> str:
    """A name for the whole listing: the outputs of a part are the inputs of the next."""
    if name in ("", POINTER):
        return name
    return f"{name[:-1]}@{index + 1}" if name.endswith("'") else f"{name}@{index}"


def _offset(word: str) -> int:
    return 4 * LANE_WORDS.index(word[:4])


def _word(name: str) -> str:
    return name.partition("@")[0]


class _Printer:
    def __init__(self, form: Form) -> None:
        self.form = form
        steps = [
            Action(
                kind, qualified(result, i), tuple(qualified(name, i) for name in operands), turns
            )
            for i, part in enumerate(form.parts.values())
            for kind, result, operands, turns in part
        ]
        self.starts = [0, *accumulate(map(len, form.parts.values()))][:-1]
        self.loop, self.rounds = range(self.starts[1], self.starts[-1]), len(form.parts) - 2
        # The first floating-point registers hold a pass's constants, and a pointer to the next.
        self.constants = [f"K{half}@{i + 1}" for i in range(self.rounds) for half in range(2)]
        self.cursor, *floats = FLOATING[len(self.constants) :]
        in_registers, in_storage = (
            {qualified(name, 0): qualified(name, self.rounds) for name in sorted(names)}
            for names in form.edge
        )
        passes = len(form.looped) // self.rounds
        self.homes = find_homes(steps, floats, self.loop, passes, in_storage)
        self.places = colour(self.homes.steps, CORE, self.loop, in_registers)
        self.table = [half_of(ROUND_CONSTANTS[i], half) for i in form.looped for half in range(2)]
        # If the last constant is an immediate, and new, it ends the loop. Otherwise a marker does.
        last, stride = self.table[-1], len(self.constants)
        self.ends_by_constant = last.bit_count() == 1 and last not in self.table[-1::-stride][1:]
        if not self.ends_by_constant:
            self.table.append(END_OF_TABLE)

    def _narrow_loads(self) -> set[int]:
        """The times of loads that take 16 bits. They come in pairs, to keep the rest aligned."""
        candidates = {
            time
            for time, step in enumerate(self.homes.steps)
            if step.kind == "load"
            and self.homes.places.get(step.result, "").startswith("[")
            and self.places[time][step.result] in CORE[:8]
        }
        narrow: set[int] = set()
        for time in sorted(candidates):
            if time not in narrow and time + 1 in candidates and time + 1 not in self.starts:
                narrow |= {time, time + 1}
        return narrow

    def _transfer(self, time: int) -> Effects:
        """Of a load or a store, on its register and its home."""
        step, homes = self.homes.steps[time], self.homes.places
        if step.kind == "load":
            return Effects([self.places[time][step.result]], [homes.get(step.result)])
        return Effects([homes[step.operands[0]]], [self.places[time - 1][step.operands[0]]])

    def _loads_first(self, part: range) -> list[int]:
        """A load that follows a store waits a cycle. So stores go after loads, where they can."""
        steps, order = self.homes.steps, list(part)
        runs = [(kind, [*run]) for kind, run in groupby(part, lambda time: steps[time].kind)]
        for (first, stores), (second, loads) in pairwise(runs):
            if (first, second) != ("store", "load"):
                continue
            pairs = ((load, store) for load in loads for store in stores)
            if not any(must_follow(*map(self._transfer, pair)) for pair in pairs):
                at = stores[0] - part.start
                order[at : at + len(stores + loads)] = loads + stores
        return order

    def _home(self, name: str) -> str:
        """Without an FPU, each of its registers is a slot above the others."""
        return self.slots.get(name, name)

    def write_body(self, code: Listing) -> None:
        self.code, self.debts, top = code, Debts(), code.new_label()
        frame, self.slots = self.homes.frame_bytes, dict[str, str]()
        if not code.has_fpu:
            used = {self.cursor, *self.homes.places.values()} | (
                {"s0"} if self.homes.copied else set()
            )
            names = [name for name in FLOATING if name in used]
            self.slots = dict(zip(names, stack_slots(len(names), frame), strict=True))
            frame += round_up(4 * len(names), 8)
        code.emit("push {r4-r11, lr}")
        if code.has_fpu:
            code.emit("vpush {s16-s31}")
        code.emit(f"sub sp, sp, #{frame}")
        code.load_address("r1", "round_constants")
        code.emit(park(self._home(self.cursor), "r1"), note="the cursor in the round constants")
        ends = pairwise([*self.starts, len(self.homes.steps)])
        for title, (start, stop) in zip(self.form.parts, ends, strict=True):
            if start == self.loop.stop:
                self._copy_waiting_words()
                code.emit(f"bne {top}")
            code.comment(title)
            if start == self.loop.start:
                code.label(top)
            part = range(start, stop)
            self._write_part(part if code.has_fpu else self._loads_first(part))
        code.emit(f"add sp, sp, #{frame}")
        if code.has_fpu:
            code.emit("vpop {s16-s31}")
        code.emit("pop {r4-r11, pc}")

    def _write_part(self, times: Iterable[int]) -> None:
        narrow = self._narrow_loads()
        for time in times:
            step = self.homes.steps[time]
            result = self.places[time].get(step.result, "")
            if time in narrow:
                home = self.homes.places[step.result]
                self.code.emit(f"ldr.n {result}, {home}", note=_word(step.result))
            else:
                self._write_step(step, self.places[time - 1], result)

    def _write_step(self, step: Action, places: dict[str, str], result: str) -> None:
        code, sources = self.code, [places[name] for name in step.operands]
        if self.ends_by_constant and self.constants[-1] in step.operands:
            code.emit(f"cmp {sources[1]}, #{self.table[-1]}")
        if step.kind in ("eor", "bic"):
            code.emit(
                *logic(step, self.debts, self.form.wanted, result, sources), note=_word(step.result)
            )
        elif step.kind == "ror":
            self.debts[step.result] = self.form.wanted[step.result]
            code.emit(
                *rotation(result, sources[0], self.debts[step.result]), note=_word(step.result)
            )
        elif step.kind == "load":
            self._load(step.result, result)
        elif step.kind == "store":
            home = self._home(self.homes.places[step.operands[0]])
            code.emit(park(home, sources[0]), note=_word(step.operands[0]))
        elif step.kind == "input":
            code.emit(
                f"ldr {result}, [{sources[0]}, #{_offset(step.result)}]", note=_word(step.result)
            )
        elif step.kind == "lane":  # with the half of the step before
            even = f"{step.result[:3]}0@0"
            code.emit(f"ldrd {places[even]}, {result}, [{sources[0]}, #{_offset(even)}]")
        elif step.kind == "output":
            *words, pointer = sources
            for name, word in zip(step.operands, words, strict=False):
                code.emit(*rotation(word, word, -self.debts[name]))
            store = "strd" if len(words) == 2 else "str"
            code.emit(f"{store} {', '.join(words)}, [{pointer}, #{_offset(step.operands[0])}]")
        elif step.kind == "constants":
            self._fetch_constants(result)

    def _load(self, name: str, register: str) -> None:
        code = self.code
        if name in self.constants and code.has_fpu:
            code.emit(fetch(register, FLOATING[self.constants.index(name)]), note=_word(name))
        elif name in self.constants:  # straight from the table, whose cursor has already moved on
            offset = 4 * (self.constants.index(name) - len(self.constants))
            code.emit(fetch(register, self._home(self.cursor)))
            code.emit(f"ldr {register}, [{register}, #{offset}]", note=_word(name))
        elif name[0] == "K":  # of the first or last round
            constant = half_of(ROUND_CONSTANTS[0 if name.endswith("@0") else -1], int(name[1]))
            code.emit(f"movw {register}, #{constant & 0xFFFF}", note=_word(name))
            if constant >> 16:
                code.emit(f"movt {register}, #{constant >> 16}")
        else:
            code.emit(fetch(register, self._home(self.homes.places[name])), note=_word(name))

    def _fetch_constants(self, spare: str) -> None:
        code, count, cursor = self.code, len(self.constants), self._home(self.cursor)
        code.emit(fetch(spare, cursor), note="the cursor in the round constants")
        if code.has_fpu:
            code.emit(f"vldm {spare}!, {{s0-s{count - 1}}}")
        else:
            code.emit(f"add {spare}, {spare}, #{4 * count}")
        code.emit(park(cursor, spare))
        if not self.ends_by_constant:
            code.emit(f"ldr {spare}, [{spare}]", f"cmp {spare}, #{END_OF_TABLE}")

    def _copy_waiting_words(self) -> None:
        code, copied = self.code, self.homes.copied
        if copied and code.has_fpu:
            code.emit(f"vldm sp, {{{copied[0]}-{copied[-1]}}}")
        elif copied:
            code.emit(park(self._home("s0"), "r0"))  # no constant waits there
            for name, slot in zip(copied, stack_slots(len(copied)), strict=True):
                code.emit(fetch("r0", slot), park(self._home(name), "r0"))
            code.emit(fetch("r0", self._home("s0")))


def write(listing: Listing, form: Form) -> None:
    printer = _Printer(form)
    contract = f"(uint64_t state[25])\n{_NAMES}"
    for code in listing.with_and_without_fpu("KeccakF1600_StatePermute", contract):
        printer.write_body(code)
    about = f"Of rounds {form.looped[0]} to {form.looped[-1]}: the even bits, then the odd."
    listing.table("round_constants", about, printer.table)
