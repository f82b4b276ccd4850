"""A processor on Unicorn, with the cycle count and the checks that Unicorn lacks."""

from __future__ import annotations

import ctypes
import struct
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import unicorn

from anyring.errors import Failure
from anyring.simulator.aarch64 import AArch64
from anyring.simulator.cortex_m4 import CortexM4
from anyring.simulator.image import Function, Image
from anyring.simulator.peripherals import REGIONS
from anyring.simulator.probe import (
    NO_WINDOW,
    PAGE_BYTES,
    STEP_KINDS,
    Event,
    Flag,
    Frame,
    Notify,
    Probe,
    Site,
    zeroed,
)  # fmt: skip
from anyring.simulator.watchdog import Watchdog, signals_passed_to

FUEL = 100_000  # blocks between two looks of the watchdog
# A call into Python takes as long as this many blocks, and counts so towards the limit of a run.
CALLBACK_BLOCKS, BLOCK_CYCLES = 300, 3
PATH_BLOCKS = 20_000_000
FAULTS = {
    Event.OVERFLOW: "stack overflow",
    Event.UNALIGNED: "unaligned multi-word access at {:#010x}",
    Event.BELOW_STACK: "access below the stack pointer at {:#010x}",
}
WRITES = (unicorn.UC_MEM_WRITE_UNMAPPED, unicorn.UC_MEM_WRITE_PROT)
FETCHES = (unicorn.UC_MEM_FETCH_UNMAPPED, unicorn.UC_MEM_FETCH_PROT)

# Called as a function is entered. What it returns, if anything, is called as that one returns.
Watcher = Callable[[], Callable[[], None] | None]


class Fault(Failure):
    """The simulated program did something that the chip, or good practice, does not allow."""


@dataclass(frozen=True)
class TraceStep:
    """One entry of a trace: a block entered, an address used, or an operand of a division."""

    kind: str
    position: int
    value: int


@dataclass(frozen=True)
class BlockCount:
    start: int
    size: int
    runs: int
    entries: int  # by a taken branch
    exits: int  # likewise
    cycles: int


class Core:
    """`timed` counts cycles. `checked` follows each access, for alignment and for traces."""

    def __init__(self, image: Image, *, timed: bool, checked: bool) -> None:
        self.image, self.timed, self._checked = image, timed, checked
        self.watchdog = Watchdog(self._registers, self._memory, self._place)
        self.architecture = AArch64() if image.is_aarch64 else CortexM4()
        self.engine = self.architecture.engine(image)
        for address, data in image.stored.items():
            self.engine.mem_write(address, data)
        self.engine.hook_add(unicorn.UC_HOOK_MEM_INVALID, self._bad_access)

        self.probe = Probe(
            notify=Notify(self._notify),
            sp_number=self.architecture.register_number("sp"),
            decoding=timed or checked,
            window=NO_WINDOW,
        )
        self._sites = {
            page: zeroed(Site * (PAGE_BYTES // 2))
            for code in image.code
            for page in range(code.start // PAGE_BYTES, code.stop // PAGE_BYTES + 1)
        }
        for page, sites in self._sites.items():
            self.probe.sites[page] = ctypes.addressof(sites)
        for function in image.functions:
            self.site(function.start).is_function = 1
        self.probe.attach(self.engine, every_instruction=checked)

        # Each is given the value and the detail of its event.
        self.handlers: dict[int, Callable[[int, int], None]] = {
            **{event: partial(self._fault, problem) for event, problem in FAULTS.items()},
            Event.NEW_BLOCK: self._decode,
            Event.BREAKPOINT: self._break,
            Event.NO_FUEL: self._refuel,
            Event.CHECKPOINT: lambda *_: self.checkpoints.append(self.probe.trace_hash),
            Event.STEP: self._note_step,
        }
        self.checkpoints: list[int] = []
        self.steps: list[TraceStep] = []
        self._blocks: dict[int, Site] = {}
        self._counts: list[BlockCount] = []
        self._watchers: dict[int, list[Watcher]] = defaultdict(list)
        self._returns: dict[int, dict[Watcher, Callable[[], None]]] = defaultdict(dict)
        self._error: BaseException | None = None
        self._callbacks = 0

    def read(self, register: str) -> int:
        return int(self.engine.reg_read(self.architecture.register_number(register)))

    def write(self, register: str, value: int) -> None:
        self.engine.reg_write(
            self.architecture.register_number(register), value % 256**self.architecture.word_bytes
        )

    def read_ram(self) -> dict[int, bytes]:
        """All of it, by the start of each region. Reading a peripheral would change it."""
        return {
            first: bytes(self.engine.mem_read(first, last + 1 - first))
            for first, last, rights in self.engine.mem_regions()
            if rights & unicorn.UC_PROT_WRITE and first not in REGIONS
        }

    def write_ram(self, regions: Mapping[int, bytes]) -> None:
        for first, data in regions.items():
            self.engine.mem_write(first, data)

    def is_mapped(self, start: int, length: int) -> bool:
        regions = self.engine.mem_regions()
        return any(first <= start and start + length <= last + 1 for first, last, _ in regions)

    def watch(self, function: Function, watcher: Watcher) -> None:
        self._watchers[function.start].append(watcher)
        self.site(function.start).breakpoint = 1

    def replace(self, name: str, stand_in: Callable[..., int | None]) -> None:
        """The function of this name, if there is one, only calls Python with two arguments."""
        registers = self.architecture.arguments[:2]

        def call() -> None:
            self.charge_callback()
            self.write(registers[0], stand_in(*map(self.read, registers)) or 0)

        if (address := self.image.symbols.get(name)) is not None:
            self.engine.mem_write(address & ~1, self.architecture.return_instruction)
            self.watch(Function(address & ~1, 0, name, True), call)

    def callers(self) -> list[int]:
        """An address within each call that led here, the latest first."""
        return [frame.call for frame in reversed(self.probe.frames[1 : self.probe.depth])]

    def take_path(self) -> list[tuple[int, int]]:
        """The start and size of each block run since the last call. The first starts the record."""
        if not self.probe.path:
            self._path = zeroed(ctypes.c_char * (8 * PATH_BLOCKS))
            self.probe.path = ctypes.addressof(self._path)
            self.probe.path_room = PATH_BLOCKS
        length, self.probe.path_length = self.probe.path_length, 0
        if length == PATH_BLOCKS:
            raise Fault(f"more than {PATH_BLOCKS:,} blocks ran, which is too many to model")
        return list(struct.iter_unpack("II", self._path[: 8 * length]))

    def note_progress(self) -> None:
        self.watchdog.restart(self._spent())

    def charge_callback(self) -> None:
        self.probe.fuel -= CALLBACK_BLOCKS
        self._callbacks += 1

    def run(self, start: int, sp: int, stack_limit: int, until: int = 0) -> None:
        probe = self.probe
        self.write("sp", sp)
        probe.stack_limit, probe.lowest_sp, probe.previous = stack_limit, sp, None
        probe.position, probe.fuel = start & ~1, FUEL
        probe.frames[0], probe.depth = Frame(probe.cycles, start, 0, start & ~1, until, sp), 1
        self._error = None
        self._returns.clear()
        self.note_progress()
        try:
            with signals_passed_to(self.abort):
                self.engine.emu_start(start | self.architecture.mode_bit, until)
        except unicorn.UcError as error:
            undefined = error.errno == unicorn.UC_ERR_INSN_INVALID
            self.fail("undefined instruction" if undefined else "processor fault")
        if self._error:
            raise self._error
        self._finish_calls(until)

    def fail(self, problem: str) -> None:
        """Ends the run, which then raises a Fault that names the running function."""
        if not self._error:
            self.abort(Fault(f"{problem} in {self._place()}"))

    def abort(self, error: BaseException) -> None:
        self._error = self._error or error
        self.engine.emu_stop()

    def take_counts(self) -> list[BlockCount]:
        """Of each block that has run since this was last called."""
        for start in self._blocks:
            self._bank(start)
        counts, self._counts = self._counts, []
        return counts

    def by_function(self, counts: Iterable[BlockCount]) -> Counter[str]:
        cycles: Counter[str] = Counter()
        for block in counts:
            cycles[self.image.function_at(block.start)] += block.cycles
        return +cycles

    def last_instruction(self, block: int) -> int:
        """An address within the instruction that ends this block."""
        return block + int(self.site(block).block_bytes) - 2

    def site(self, address: int) -> Site:
        site: Site = self._sites[address // PAGE_BYTES][address % PAGE_BYTES // 2]
        return site

    def _bank(self, start: int) -> None:
        site = self._blocks[start]
        if site.runs or site.exits:
            runs, entries, exits = site.runs, site.entries, site.exits
            cycles = runs * site.cycles + entries * site.landing + exits * site.leaving
            self._counts.append(BlockCount(start, site.block_bytes, runs, entries, exits, cycles))
            site.runs = site.entries = site.exits = 0

    def _bad_access(self, _: object, kind: int, address: int, *__: object) -> bool:
        if self.read("sp") < self.probe.stack_limit:
            self.fail(FAULTS[Event.OVERFLOW])
        action = "write to" if kind in WRITES else "jump to" if kind in FETCHES else "read of"
        self.fail(f"fault: {action} {address:#010x}")
        return False

    def _notify(self, event: int, value: int, detail: int) -> None:
        try:
            self.handlers[event](value, detail)
        except BaseException as error:  # it cannot cross the C code between here and run()
            self.abort(error)

    def _fault(self, problem: str, value: int, _: int) -> None:
        self.fail(problem.format(value))

    def _refuel(self, *_: int) -> None:
        self.probe.fuel = FUEL
        if self._error:  # a signal came just before the engine started
            self.engine.emu_stop()
        elif problem := self.watchdog.problem(self._spent()):
            self.fail(problem)

    def _spent(self) -> int:
        cycles = self.probe.cycles if self.timed else self.probe.rough_cycles
        return int(cycles) + self._callbacks * CALLBACK_BLOCKS * BLOCK_CYCLES

    def _registers(self) -> object:
        kinds = self.architecture
        names = [*kinds.arguments, *kinds.scratch, *kinds.saved, "lr", "sp"]
        numbers = list(map(kinds.register_number, names))
        return self.probe.position, self.engine.reg_read_batch(numbers)

    def _memory(self) -> int:
        return zlib.crc32(b"".join(self.read_ram().values()))

    def _place(self) -> str:
        return self.image.describe(self.probe.position)

    def _note_step(self, value: int, kind: int) -> None:
        self.steps.append(TraceStep(STEP_KINDS[kind], self.probe.position, value))

    def _break(self, *_: int) -> None:
        self._finish_calls(self.probe.position)
        self._start_calls(self.probe.position)

    def _start_calls(self, address: int) -> None:
        for watcher in self._watchers.get(address, ()):
            back = self.read("lr") & ~1
            # A loop may lead back to a function's first instruction.
            if watcher not in self._returns[back] and (on_return := watcher()):
                self._returns[back][watcher] = on_return
                if self.image.is_code(back):
                    self.site(back).breakpoint = 1

    def _finish_calls(self, address: int) -> None:
        for on_return in reversed(self._returns.pop(address, {}).values()):
            on_return()
        if self.image.is_code(address) and address not in self._watchers:
            self.site(address).breakpoint = 0

    def _decode(self, size: int, _: int) -> None:
        start = self.probe.position
        block = self.architecture.decode(bytes(self.engine.mem_read(start, size)), start)
        if sum(each.size for each in block) != size:
            self.fail("undefined instruction")
            return
        if start in self._blocks:  # Unicorn has cut a long block in another place
            self._bank(start)
        site = self._blocks[start] = self.site(start)
        site.block_bytes, site.calls = size, self.architecture.is_call(block[-1])
        if self.timed:
            try:
                site.cycles, site.landing, site.leaving = self.architecture.costs(block)
            except ValueError as error:
                self.fail(str(error))
        for instruction in block if self._checked else ():
            self._describe(instruction, self.site(instruction.address))

    def _describe(self, instruction: Any, site: Site) -> None:
        if access := self.architecture.access_of(instruction):
            site.flags |= Flag.ACCESSES
            site.flags |= Flag.NEEDS_ALIGNMENT if access.needs_alignment else 0
            site.flags |= Flag.MOVES_STACK if access.moves_stack else 0
            site.first = self.architecture.register_number(access.base) if access.base else 0
            site.second = self.architecture.register_number(access.index) if access.index else 0
            site.shift, site.offset = access.shift, access.offset
        elif operands := self.architecture.division_operands(instruction):
            site.flags |= Flag.DIVIDES
            site.first, site.second = map(self.architecture.register_number, operands)
