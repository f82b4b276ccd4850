"""Calls single functions on a bare simulated core, with no start-up code and no peripherals."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

from anyring.simulator.architecture import READ_EXECUTE, READ_WRITE
from anyring.simulator.console import Console
from anyring.simulator.convention import Convention, fill_registers
from anyring.simulator.core import BlockCount, Core, Fault, TraceStep
from anyring.simulator.cortex_m4 import PAGE, ram_bytes
from anyring.simulator.image import Image
from anyring.simulator.probe import NO_WINDOW

# The caller's own memory is one area, with unmapped gaps. These are offsets in it.
AREA_BYTES = 48 << 20
STACK, LEAST_STACK_BYTES = 1 << 20, 256 << 10
ARGUMENT_BYTES = 256  # above the stack, for those that do not fit in registers
BUFFERS, BUFFER_BYTES = 16 << 20, 4 << 20
RETURN = 32 << 20
PAINT = 0xA5

# Returns that many bytes, or None if the source has failed.
RandomSource = Callable[[int], bytes | None]


@dataclass(frozen=True)
class Result:
    """What a call returned. Only the simulated core fills in the rest."""

    value: int  # as a C int
    profile: Counter[str] = field(default_factory=Counter)  # the cost of each function
    counts: Sequence[BlockCount] = ()
    leftover: bytes = b""  # the stack, from the deepest byte written
    deepest_sp: int = 0  # bytes below the caller's stack pointer
    trace: tuple[int, ...] = ()  # running hashes of the branches, addresses and divisions
    steps: tuple[TraceStep, ...] = ()  # those between two such hashes, if `window` chose some

    @property
    def cycles(self) -> int:
        """Without randombytes: modelled cycles on the Cortex-M4, but instructions on AArch64."""
        return sum(self.profile.values())

    @property
    def stack(self) -> int:
        return len(self.leftover)


def _after_paint(stack: bytearray, paint: bytes) -> bytes:
    """Skips whole pages first, because lstrip is slow."""
    page, start = paint * 4096, 0
    while stack.startswith(page, start):
        start += len(page)
    return bytes(stack[start:]).lstrip(paint)


def _free_area(core: Core) -> int:
    """In the range that a Cortex-M keeps for external RAM, clear of wherever the image lies."""
    regions = list(core.engine.mem_regions())
    for start in range(0x6000_0000, 0xA000_0000 - AREA_BYTES, AREA_BYTES):
        if not any(first < start + AREA_BYTES and start <= last for first, last, _ in regions):
            return start
    raise Fault(f"{core.image.path} leaves no room for a stack")


class Caller:
    """With `checked`, it also traces, and enforces alignment and the calling convention."""

    def __init__(self, image: Image, randombytes: RandomSource, *, checked: bool = True) -> None:
        self.core = Core(image, timed=True, checked=checked)
        self.paint = PAINT  # what is on the stack before a call
        self.window: int | None = None
        self.traces, self._randombytes = checked, randombytes
        area = _free_area(self.core)
        stack_bytes = max(LEAST_STACK_BYTES, ram_bytes(image) // PAGE * PAGE)
        self.stack = range(area + STACK, area + STACK + stack_bytes - ARGUMENT_BYTES)
        self.buffers = range(area + BUFFERS, area + BUFFERS + BUFFER_BYTES)
        self._return = area + RETURN
        self.core.engine.mem_map(self.stack.start, stack_bytes, READ_WRITE)
        self.core.engine.mem_map(self.buffers.start, BUFFER_BYTES, READ_WRITE)
        self.core.engine.mem_map(self._return, 1 << 12, READ_EXECUTE)
        for address, data in image.running.items():
            self.core.engine.mem_write(address, data)
        if "plan_coins_of_zeros" not in image.symbols:  # a signature benchmark brings its own
            self.core.replace("randombytes", self._serve_randombytes)
        self.core.replace("hal_send_byte", partial(self._send, Console(self._hear)))
        for slot, resolver in image.resolvers.items():
            chosen = self.call(resolver, [0, 0], bytearray()).value
            self.core.engine.mem_write(slot, chosen.to_bytes(8, "little"))
        self.convention = Convention(self.core) if checked else None

    def exempt(self, public: Sequence[str]) -> None:
        """Traces leave out these functions, with their callees."""
        for name in public:
            for function in self.core.image.named(name):
                self.core.watch(function, self._pause_trace)

    def call(self, address: int, arguments: Sequence[int], memory: bytearray) -> Result:
        """`memory` lies at the start of `buffers` during the call, and is updated."""
        if len(memory) > BUFFER_BYTES:
            raise Fault(f"the arguments take more than {BUFFER_BYTES >> 20} MiB")
        core, probe, paint = self.core, self.core.probe, bytes([self.paint])
        core.engine.mem_write(self.buffers.start, bytes(memory))
        core.engine.mem_write(self.stack.start, paint * (len(self.stack) + ARGUMENT_BYTES))
        fill_registers(core)
        registers, size = core.architecture.arguments, core.architecture.word_bytes
        for register, value in zip(registers, arguments, strict=False):
            core.write(register, value)
        words = ((value % 256**size).to_bytes(size, "little") for value in arguments)
        core.engine.mem_write(self.stack.stop, b"".join(words)[size * len(registers) :])
        core.write("lr", self._return | core.architecture.mode_bit)
        core.checkpoints, core.steps = [], []
        probe.tracing, probe.trace_hash, probe.trace_steps = self.traces, 0, 0
        probe.window = NO_WINDOW if self.window is None else self.window
        try:
            core.run(address, self.stack.stop, self.stack.start, until=self._return)
        finally:
            counts = core.take_counts()
        if core.read("pc") != self._return:
            raise Fault(f"the core stopped in {core.image.describe(probe.position)}")
        profile = core.by_function(counts)
        del profile["randombytes"]
        memory[:] = core.engine.mem_read(self.buffers.start, len(memory))
        return Result(
            value=(core.read(registers[0]) + 2**31) % 2**32 - 2**31,
            profile=profile,
            counts=counts,
            leftover=_after_paint(core.engine.mem_read(self.stack.start, len(self.stack)), paint),
            deepest_sp=self.stack.stop - probe.lowest_sp,
            trace=(*core.checkpoints, probe.trace_hash) if self.traces else (),
            steps=tuple(core.steps),
        )

    def _serve_randombytes(self, address: int, length: int) -> int:
        if length and not self.core.is_mapped(address, length):
            raise Fault(
                f"randombytes is asked for {length:,} bytes at {address:#x}, outside memory. Its "
                'length is a size_t: declare it with #include "randombytes.h"'
            )
        data = self._randombytes(length)
        if data is None:
            return -1
        self.core.engine.mem_write(address, data)
        return 0

    def _send(self, console: Console, byte: int, _: int) -> None:
        console.put(byte & 0xFF)

    def _hear(self, line: str) -> None:
        if line.startswith("ERROR"):
            raise Fault(line.removeprefix("ERROR "))

    def _pause_trace(self) -> Callable[[], None]:
        was_tracing, self.core.probe.tracing = self.core.probe.tracing, False
        return lambda: setattr(self.core.probe, "tracing", was_tracing)
