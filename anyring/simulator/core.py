"""A processor on Unicorn, with the cycle count and the checks that Unicorn lacks."""

from __future__ import annotations

import ctypes
import mmap
import struct
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import unicorn

from anyring.errors import Failure
from anyring.simulator.aarch64 import AArch64
from anyring.simulator.cortex_m4 import CortexM4
from anyring.simulator.image import Function, Image
from anyring.simulator.probe import NO_WINDOW, STEP_KINDS, Event, Flag, Notify, Probe, Site

# Blocks that may run without progress. The slowest operation here, at -O0, runs a fifth as many.
FUEL = 300_000_000
PATH_BLOCKS = 20_000_000
FAULTS = {
    Event.NO_FUEL: "endless loop",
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
class Step:
    """One entry of a trace: a block entered, an address used, or an operand of a division."""

    kind: str
    position: int
    value: int


class Core:
    """`timed` counts cycles. `checked` follows each access, for alignment and for traces."""

    def __init__(self, image: Image, *, timed: bool, checked: bool) -> None:
        self.image, self._timed, self._checked = image, timed, checked
        self.architecture = AArch64() if image.is_aarch64 else CortexM4()
        self.engine = self.architecture.engine(image)
        for address, data in image.stored.items():
            self.engine.mem_write(address, data)
        self.engine.hook_add(unicorn.UC_HOOK_MEM_INVALID, self._bad_access)

        self._sites = (Site * (len(image.code) // 2 + 1))()
        self.probe = Probe(
            notify=Notify(self._notify),
            sites=ctypes.cast(self._sites, ctypes.POINTER(Site)),
            code_start=image.code.start,
            code_bytes=len(image.code),
            sp_number=self.architecture.register_number("sp"),
            decoding=timed or checked,
            window=NO_WINDOW,
        )
        self.probe.attach(self.engine, every_instruction=checked)
        self.checkpoints: list[int] = []
        self.steps: list[Step] = []
        self._blocks: set[int] = set()
        self._watchers: dict[int, list[Watcher]] = defaultdict(list)
        self._returns: dict[int, dict[Watcher, Callable[[], None]]] = defaultdict(dict)
        self._error: BaseException | None = None

    def read(self, register: str) -> int:
        return int(self.engine.reg_read(self.architecture.register_number(register)))

    def write(self, register: str, value: int) -> None:
        self.engine.reg_write(
            self.architecture.register_number(register), value % 256**self.architecture.word_bytes
        )

    def watch(self, function: Function, watcher: Watcher) -> None:
        self._watchers[function.start].append(watcher)
        self._site(function.start).breakpoint = 1

    def replace(self, name: str, stand_in: Callable[..., int | None]) -> None:
        """The function of this name, if there is one, only calls Python with two arguments."""
        registers = self.architecture.arguments[:2]

        def call() -> None:
            self.write(registers[0], stand_in(*map(self.read, registers)) or 0)

        if (address := self.image.symbols.get(name)) is not None:
            self.engine.mem_write(address & ~1, self.architecture.return_instruction)
            self.watch(Function(address & ~1, 0, name, True), call)

    def allow_indexing(self, function: Function) -> None:
        """Traces leave out which address in RAM this function uses."""
        for address in range(function.start, function.end, 2):
            self._site(address).flags |= Flag.INDEXES_RAM

    def take_path(self) -> list[tuple[int, int]]:
        """The start and size of each block run since the last call. The first starts the record."""
        if not self.probe.path:
            self._path = mmap.mmap(-1, 8 * PATH_BLOCKS)  # only what is touched takes memory
            self.probe.path = ctypes.addressof(ctypes.c_char.from_buffer(self._path))
            self.probe.path_room = PATH_BLOCKS
        length, self.probe.path_length = self.probe.path_length, 0
        if length == PATH_BLOCKS:
            raise Fault(f"more than {PATH_BLOCKS:,} blocks ran, which is too many to model")
        return list(struct.iter_unpack("II", self._path[: 8 * length]))

    def refuel(self) -> None:
        self.probe.fuel = FUEL

    def run(self, start: int, sp: int, stack_limit: int, until: int = 0) -> None:
        self.write("sp", sp)
        self.probe.stack_limit, self.probe.lowest_sp, self.probe.leaving = stack_limit, sp, 0
        self.probe.position = start & ~1
        self._error = None
        self._returns.clear()
        self.refuel()
        try:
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
            self.abort(Fault(f"{problem} in {self.image.describe(self.probe.position)}"))

    def abort(self, error: BaseException) -> None:
        self._error = self._error or error
        self.engine.emu_stop()

    def take_profile(self) -> Counter[str]:
        """Cycles by function, since this was last called."""
        profile: Counter[str] = Counter()
        for address in self._blocks:
            site = self._site(address)
            profile[self.image.function_at(address)] += site.spent
            site.spent = 0
        return +profile

    def last_instruction(self, block: int) -> int:
        """An address within the instruction that ends this block."""
        return block + int(self._site(block).block_bytes) - 2

    def _site(self, address: int) -> Site:
        site: Site = self._sites[(address - self.image.code.start) // 2]
        return site

    def _bad_access(self, _: object, kind: int, address: int, *__: object) -> bool:
        if self.read("sp") < self.probe.stack_limit:
            self.fail(FAULTS[Event.OVERFLOW])
        action = "write to" if kind in WRITES else "jump to" if kind in FETCHES else "read of"
        self.fail(f"fault: {action} {address:#010x}")
        return False

    def _notify(self, event: int, value: int, step: int) -> None:
        try:
            if event == Event.NEW_BLOCK:
                self._decode(self.probe.position, value)
            elif event == Event.BREAKPOINT:
                self._finish_calls(self.probe.position)
                self._start_calls(self.probe.position)
            elif event == Event.CHECKPOINT:
                self.checkpoints.append(self.probe.trace_hash)
            elif event == Event.STEP:
                self.steps.append(Step(STEP_KINDS[step], self.probe.position, value))
            else:
                self.fail(FAULTS[Event(event)].format(value))
        except BaseException as error:  # it cannot cross the C code between here and run()
            self.abort(error)

    def _start_calls(self, address: int) -> None:
        for watcher in self._watchers.get(address, ()):
            back = self.read("lr") & ~1
            # A loop may lead back to a function's first instruction.
            if watcher not in self._returns[back] and (on_return := watcher()):
                self._returns[back][watcher] = on_return
                if back in self.image.code:
                    self._site(back).breakpoint = 1

    def _finish_calls(self, address: int) -> None:
        for on_return in reversed(self._returns.pop(address, {}).values()):
            on_return()
        if address in self.image.code and address not in self._watchers:
            self._site(address).breakpoint = 0

    def _decode(self, start: int, size: int) -> None:
        block = self.architecture.decode(bytes(self.engine.mem_read(start, size)), start)
        if sum(each.size for each in block) != size:
            self.fail("undefined instruction")
            return
        site = self._site(start)
        site.block_bytes = size
        self._blocks.add(start)
        if self._timed:
            try:
                site.cycles, site.landing, site.leaving = self.architecture.costs(block)
            except ValueError as error:
                self.fail(str(error))
        for instruction in block if self._checked else ():
            self._describe(instruction, self._site(instruction.address))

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
