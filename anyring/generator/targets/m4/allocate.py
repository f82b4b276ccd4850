"""Register allocation. A value that does not fit waits in a floating-point register,
or failing that at the bottom of the frame.

Within a run, the value whose next use is farthest away leaves first (Belady's rule). For an
innermost loop, several choices of which outer values stay in core registers are priced.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field
from itertools import filterfalse, groupby, pairwise
from typing import NamedTuple

from anyring.generator.core.bounds import BoundError
from anyring.generator.targets.m4.instructions import Access, Instruction, Item, Register, Repeat
from anyring.generator.targets.m4.parking import FLOATING, fetch, park, stack_slots
from anyring.generator.targets.m4.schedule import Scheduler, cycles

CORE = (*(f"r{number}" for number in range(13)), "lr")
SPILL_WORDS = 64
STACK_SLOTS = stack_slots(len(FLOATING) + SPILL_WORDS)
WITH_FPU = (*FLOATING, *STACK_SLOTS[:SPILL_WORDS])
PARKS = "parks a value"
_OUTER_LOOP_RESIDENTS = 6


class Written(NamedTuple):
    text: str
    note: str = ""


@dataclass
class Looped:
    """A loop of allocated instructions, without its closing branch."""

    count: int
    label: str
    body: list[Line]


Line = Written | Looped


@dataclass
class _State:
    places: Sequence[str]  # where a value may wait, in order of preference
    core: dict[Register, str] = field(default_factory=dict)
    homes: dict[Register, str] = field(default_factory=dict)
    saved: set[Register] = field(default_factory=set)  # whose home is up to date

    def __copy__(self) -> _State:
        return _State(self.places, dict(self.core), dict(self.homes), set(self.saved))


def allocate(
    items: Sequence[Item], arguments: Sequence[Register], places: Sequence[str] = WITH_FPU
) -> list[Line]:
    """If the result names the last floating-point register, it may use the spill words too."""
    state = _State(places, dict(zip(arguments, CORE[:4], strict=False)))
    block = _Block(_Body(items).ordered(len(CORE) - len(arguments)), state, (), {})
    block.run()
    return block.lines


def _instructions(items: Sequence[Item]) -> Iterator[Instruction]:
    for item in items:
        yield from _instructions(item.body) if isinstance(item, Repeat) else (item,)


def _inputs(repeat: Repeat) -> Counter[Register]:
    """The outer values that a loop uses, and how often."""
    uses: Counter[Register] = Counter()
    own: set[Register] = set()
    for instruction in _instructions(repeat.body):
        uses.update(r for r in instruction.reads if r not in own)
        own.update(r for r in instruction.writes if r not in uses)
        uses.update(r for r in instruction.writes if r not in own)
    return uses


class _Body:
    """Loops, and the straight runs between them."""

    def __init__(self, items: Sequence[Item]) -> None:
        self._parts: list[Scheduler | list[Item]] = []
        for is_loop, group in groupby(items, key=lambda item: isinstance(item, Repeat)):
            run = list(group)
            self._parts.append(run if is_loop else Scheduler(list(_instructions(run))))

    def ordered(self, spare: int) -> tuple[Item, ...]:
        parts = (x.ordered(spare) if isinstance(x, Scheduler) else x for x in self._parts)
        return tuple(item for part in parts for item in part)


def _least_cycles(items: Sequence[Item], fetched: int) -> int:
    """Each value that a pass fetches adds a cycle, unless that parts a store from a load."""
    texts = [instruction.text for instruction in _instructions(items)]
    stalls = sum(a.startswith("str") and b.startswith("ldr") for a, b in pairwise(texts))
    return cycles(texts) + max(fetched - stalls, 0)


class _Block:
    """Allocates one loop body. `residents` must end in the registers where they began."""

    def __init__(
        self,
        items: Sequence[Item],
        state: _State,
        outliving: Sequence[Register],
        residents: dict[Register, str],
    ) -> None:
        self.lines: list[Line] = []
        self.state = state
        self._items, self._residents = items, residents
        self._now = -1
        self._uses: dict[Register, list[int]] = defaultdict(list)
        for index, item in enumerate(items):
            for register in _inputs(item) if isinstance(item, Repeat) else item.reads:
                self._uses[register].append(index)
        for register in outliving:
            self._uses[register].append(len(items) + (register not in residents))
        self._last_use = {register: uses[-1] for register, uses in self._uses.items()}
        self._preference = sorted(CORE, key=lambda name: name in residents.values())

    def run(self) -> None:
        for item in self._items:
            self._now += 1
            if isinstance(item, Repeat):
                self._loop(item)
            else:
                self._instruction(item)
        self._arrange(self._residents)

    def _next_use(self, register: Register) -> int | None:
        uses = self._uses[register]
        at = bisect_right(uses, self._now)
        return uses[at] if at < len(uses) else None

    def _release_dead(self, registers: Sequence[Register]) -> None:
        for register in registers:
            if self._last_use.get(register, -1) <= self._now:
                self.state.core.pop(register, None)
                self.state.homes.pop(register, None)
                self.state.saved.discard(register)

    def _home(self, register: Register) -> str:
        homes = self.state.homes
        if register not in homes:
            taken = set(homes.values())
            free = next((name for name in self.state.places if name not in taken), None)
            if free is None:
                raise BoundError("too many values are alive at once")
            homes[register] = free
        return homes[register]

    def _evict(self, register: Register) -> None:
        name = self.state.core.pop(register)
        if register not in self.state.saved:
            self.lines.append(Written(park(self._home(register), name), PARKS))
            self.state.saved.add(register)

    def _place(self, register: Register, keep: Sequence[Register]) -> str:
        core = self.state.core
        if len(core) == len(CORE):
            others = (r for r in core if r not in keep)
            self._evict(max(others, key=lambda r: self._next_use(r) or 0))
        taken, name = set(core.values()), self._residents.get(register)
        if name is None or name in taken:
            name = next(filterfalse(taken.__contains__, self._preference))
        core[register] = name
        return name

    def _fetch(self, register: Register, keep: Sequence[Register]) -> None:
        if register not in self.state.core:
            self._restore(register, self._place(register, keep))

    def _restore(self, register: Register, name: str) -> None:
        self.lines.append(
            Written(fetch(name, self.state.homes[register]), "fetches a parked value")
        )

    def _instruction(self, instruction: Instruction) -> None:
        state = self.state
        for register in instruction.reads:
            if register not in state.core:
                self._fetch(register, instruction.reads)
        names = {register: state.core[register] for register in instruction.reads}
        self._release_dead([r for r in instruction.reads if r not in instruction.writes])
        text = instruction.text
        parked = isinstance(instruction, Access) and instruction.parked
        if parked and self._home(instruction.writes[0]) in FLOATING:
            (register,) = instruction.writes
            text, names[register] = "v" + text, self._home(register)
            state.saved.add(register)
        else:
            for register in instruction.writes:
                keep = instruction.writes
                names[register] = state.core.get(register) or self._place(register, keep)
                state.saved.discard(register)
        self.lines.append(
            Written(text.format(*[names[r] for r in instruction.registers]), instruction.note)
        )
        self._release_dead(instruction.writes)

    def _arrange(self, places: dict[Register, str]) -> None:
        """Leave exactly these values in exactly these core registers."""
        core = self.state.core
        for register in [r for r, name in core.items() if places.get(r) != name]:
            self._evict(register)
        for register, name in places.items():
            if register not in core:
                core[register] = name
                self._restore(register, name)

    def _loop(self, repeat: Repeat) -> None:
        inputs = _inputs(repeat)
        ranked = [register for register, _ in inputs.most_common()]
        most = min(len(ranked), len(CORE) - 2)
        if any(isinstance(item, Repeat) for item in repeat.body):
            choices = [(min(most, _OUTER_LOOP_RESIDENTS), len(CORE))]
        else:
            counts = range(most, -1, -1)
            choices = [(count, len(CORE) - count - slack) for count in counts for slack in (0, 1)]
        best: tuple[int, list[Line], _State] | None = None
        before, lines, runs = self.state, self.lines, _Body(repeat.body)
        changed = {r for instruction in _instructions(repeat.body) for r in instruction.writes}
        for count, items in dict.fromkeys((count, runs.ordered(spare)) for count, spare in choices):
            fetched = len(set(ranked[count:]) - changed)
            if best and repeat.count * _least_cycles(items, fetched) >= best[0]:
                continue
            self.state, self.lines = copy(before), []
            body = self._try_loop(items, ranked[:count], changed)
            price = repeat.count * cycles([line.text for line in body if isinstance(line, Written)])
            price += len(self.lines)
            if best is None or price < best[0]:
                best = price, [*self.lines, Looped(repeat.count, repeat.label, body)], self.state
        assert best is not None
        self.lines, self.state = lines + best[1], best[2]
        self._release_dead(ranked)

    def _try_loop(
        self, items: Sequence[Item], residents: list[Register], changed: set[Register]
    ) -> list[Line]:
        state = self.state
        for register in [r for r in state.core if r not in residents]:
            self._evict(register)
        for register in residents:
            self._fetch(register, residents)
        state.saved -= changed & set(residents)
        outliving = list(dict.fromkeys([*state.core, *state.homes]))
        block = _Block(items, state, outliving, dict(state.core))
        block.run()
        self.state = block.state
        return block.lines
