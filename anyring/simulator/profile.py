"""Where a Cortex-M4's modelled cycles went: by call, and by instruction with the reasons."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from capstone import CsInsn

from anyring.simulator import timing
from anyring.simulator.core import BlockCount, Core
from anyring.simulator.image import Image
from anyring.simulator.probe import Event, Frame

# From the outermost call inwards: an address within the calling instruction, and the callee.
Chain = tuple[tuple[int, int], ...]


@dataclass
class Calls:
    count: int = 0
    cycles: int = 0  # with those of the callees


@dataclass
class Cost:
    text: str = ""
    runs: int = 0
    extras: Counter[str] = field(default_factory=Counter)  # cycles beyond one a run, by reason

    @property
    def cycles(self) -> int:
        return self.runs + sum(self.extras.values())


@dataclass
class FunctionCost:
    calls: int = 0
    own: int = 0
    with_callees: int = 0


@dataclass
class Profile:
    image: Image
    instructions: dict[int, Cost] = field(default_factory=lambda: defaultdict(Cost))
    chains: dict[Chain, Calls] = field(default_factory=lambda: defaultdict(Calls))

    @property
    def cycles(self) -> int:
        return sum(cost.cycles for cost in self.instructions.values())

    def add(self, other: Profile) -> None:
        for address, cost in other.instructions.items():
            total = self.instructions[address]
            total.text, total.runs = cost.text, total.runs + cost.runs
            total.extras.update(cost.extras)
        for chain, calls in other.chains.items():
            self.chains[chain].count += calls.count
            self.chains[chain].cycles += calls.cycles

    def functions(self) -> dict[str, FunctionCost]:
        """Those that ran an instruction. Time within a recursive call counts once."""
        found: dict[str, FunctionCost] = defaultdict(FunctionCost)
        for address, cost in self.instructions.items():
            found[self.image.function_at(address)].own += cost.cycles
        entries = {function.start for function in self.image.functions}
        for chain, calls in self.chains.items():
            *outer, name = (self.image.function_at(callee) for _, callee in chain)
            if name in found:
                is_subroutine = chain[-1][1] not in entries and name in outer
                found[name].calls += 0 if is_subroutine else calls.count
                found[name].with_callees += 0 if name in outer else calls.cycles
        return dict(found)


class Profiler:
    """The core must be a timed one."""

    def __init__(self, core: Core) -> None:
        self._core, self._since = core, core.probe.cycles
        self._calls: dict[int, tuple[Chain, Calls]] = {}
        self._blocks: dict[tuple[int, int], list[CsInsn]] = {}
        core.handlers[Event.RETURN] = lambda *_: self._close(core.probe.depth)
        core.probe.profiling = 1

    def take(self, counts: Iterable[BlockCount]) -> Profile:
        """Of all that ran since the last one was taken. `counts` must cover the same time."""
        for depth in range(1, self._core.probe.depth + 1):
            self._close(depth)
        profile = Profile(self._core.image)
        profile.chains.update(self._calls.values())
        for block in counts:
            self._charge(block, profile)
        self._calls, self._since = {}, self._core.probe.cycles
        return profile

    def _close(self, depth: int) -> None:
        probe = self._core.probe
        frame: Frame = probe.frames[depth - 1]
        if frame.chain not in self._calls:
            chain = tuple((each.call, each.callee) for each in probe.frames[:depth])
            self._calls[frame.chain] = chain, Calls()
        _, calls = self._calls[frame.chain]
        calls.count += frame.start >= self._since
        calls.cycles += probe.cycles - max(frame.start, self._since)

    def _charge(self, count: BlockCount, profile: Profile) -> None:
        key = count.start, count.size
        if key not in self._blocks:
            code = bytes(self._core.engine.mem_read(*key))
            self._blocks[key] = self._core.architecture.decode(code, count.start)
        block = self._blocks[key]
        for this, extras in zip(block, timing.block_extras(block), strict=True):
            cost = profile.instructions[this.address]
            cost.text = f"{this.mnemonic} {this.op_str}".strip()
            cost.runs += count.runs
            cost.extras.update({reason: count.runs * cycles for reason, cycles in extras.items()})
        first, last = (profile.instructions[each.address] for each in (block[0], block[-1]))
        first.extras["unaligned branch target"] += count.entries * timing.landing_cycles(block[0])
        last.extras["taken branch"] += count.exits * timing.leaving_cycles(block[-1])
