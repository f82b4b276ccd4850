"""Calls single functions on a bare simulated core, with no start-up code and no peripherals."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from anyring.simulator import convention
from anyring.simulator.architecture import READ_EXECUTE, READ_WRITE
from anyring.simulator.core import Core, Fault, Step
from anyring.simulator.image import Image
from anyring.simulator.probe import NO_WINDOW

STACK, STACK_BYTES = 0x6000_0000, 256 << 10
STACK_TOP = STACK + STACK_BYTES - 256  # further arguments lie above it
BUFFERS, BUFFER_BYTES = 0x6100_0000, 4 << 20
RETURN = 0x6200_0000
PAINT = 0xA5

# Returns that many bytes, or None if the source has failed.
RandomSource = Callable[[int], bytes | None]


@dataclass(frozen=True)
class Result:
    """What a call returned. Only the simulated core fills in the rest."""

    value: int  # as a C int
    profile: Counter[str] = field(default_factory=Counter)  # the cost of each function
    leftover: bytes = b""  # the stack, from the deepest byte written
    deepest_sp: int = 0  # bytes below the caller's stack pointer
    trace: tuple[int, ...] = ()  # running hashes of the branches, addresses and divisions
    steps: tuple[Step, ...] = ()  # those between two such hashes, if `window` chose some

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


class Caller:
    """With `checked`, it also traces, and enforces alignment and the calling convention."""

    def __init__(self, image: Image, randombytes: RandomSource, *, checked: bool = True) -> None:
        self.core = Core(image, timed=True, checked=checked)
        self.paint = PAINT  # what is on the stack before a call
        self.window: int | None = None
        self._checked, self._randombytes = checked, randombytes
        self.core.engine.mem_map(STACK, STACK_BYTES, READ_WRITE)
        self.core.engine.mem_map(BUFFERS, BUFFER_BYTES, READ_WRITE)
        for address, data in image.running.items():
            self.core.engine.mem_write(address, data)
        self.core.engine.mem_map(RETURN, 1 << 12, READ_EXECUTE)
        self.core.replace("randombytes", self._serve_randombytes)
        for slot, resolver in image.resolvers.items():
            chosen = self.call(resolver, [0, 0], bytearray()).value
            self.core.engine.mem_write(slot, chosen.to_bytes(8, "little"))
        if checked:
            convention.enforce(self.core)

    def exempt(self, *, public: Sequence[str] = (), indexing: Sequence[str] = ()) -> None:
        """Traces leave out `public` functions with their callees, and where in RAM `indexing`
        functions read and write."""
        for name in public:
            for function in self.core.image.named(name):
                self.core.watch(function, self._pause_trace)
        for name in indexing:
            for function in self.core.image.named(name):
                self.core.allow_indexing(function)

    def call(self, address: int, arguments: Sequence[int], memory: bytearray) -> Result:
        """`memory` lies at BUFFERS during the call, and is updated."""
        core, probe, paint = self.core, self.core.probe, bytes([self.paint])
        core.engine.mem_write(BUFFERS, bytes(memory))
        core.engine.mem_write(STACK, paint * STACK_BYTES)
        convention.fill_registers(core)
        registers, size = core.architecture.arguments, core.architecture.word_bytes
        for register, value in zip(registers, arguments, strict=False):
            core.write(register, value)
        words = ((value % 256**size).to_bytes(size, "little") for value in arguments)
        core.engine.mem_write(STACK_TOP, b"".join(words)[size * len(registers) :])
        core.write("lr", RETURN | core.architecture.mode_bit)
        core.checkpoints, core.steps = [], []
        probe.tracing, probe.trace_hash, probe.trace_steps = self._checked, 0, 0
        probe.window = NO_WINDOW if self.window is None else self.window
        try:
            core.run(address, STACK_TOP, STACK, until=RETURN)
        finally:
            profile = core.take_profile()
        if core.read("pc") != RETURN:
            raise Fault(f"the core stopped in {core.image.describe(probe.position)}")
        del profile["randombytes"]
        memory[:] = core.engine.mem_read(BUFFERS, len(memory))
        return Result(
            value=(core.read(registers[0]) + 2**31) % 2**32 - 2**31,
            profile=profile,
            leftover=_after_paint(core.engine.mem_read(STACK, STACK_TOP - STACK), paint),
            deepest_sp=STACK_TOP - probe.lowest_sp,
            trace=(*core.checkpoints, probe.trace_hash) if self._checked else (),
            steps=tuple(core.steps),
        )

    def _serve_randombytes(self, address: int, length: int) -> int:
        data = self._randombytes(length)
        if data is None:
            return -1
        self.core.engine.mem_write(address, data)
        return 0

    def _pause_trace(self) -> Callable[[], None]:
        was_tracing, self.core.probe.tracing = self.core.probe.tracing, False
        return lambda: setattr(self.core.probe, "tracing", was_tracing)
