"""Runs a program on a platform, and returns what it printed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from anyring import platforms, tools
from anyring.errors import Failure
from anyring.platforms import AARCH64, HOST, PLATFORMS, SIM, Platform
from anyring.runners import launch
from anyring.runners.build import Build
from anyring.runners.implementation import Implementation
from anyring.simulator.board import Board, Interval
from anyring.simulator.process import Process
from anyring.simulator.watchdog import MOST_CYCLES, Limits
from anyring.workspace import make_path

__all__ = ["PLATFORMS", "Build", "Output", "Platform", "Target"]

TIMED_PROGRAMS = ("speed", "hashing", "kernels", "expanded")
SILENT_SECONDS = 60  # unless the user says otherwise, and except on a simulated core


@dataclass(frozen=True)
class Output:
    lines: list[str]  # between the markers
    intervals: list[Interval] = field(default_factory=list)  # from the simulated board
    moments: list[int] = field(default_factory=list)  # likewise: in cycles, before each line


@dataclass(frozen=True)
class Target:
    """An implementation, how it is built, and how its platform is reached."""

    implementation: Implementation
    build: Build = Build()
    uart: str = "/dev/ttyUSB0"
    timeout: float | None = None  # seconds of silence
    most_cycles: int = MOST_CYCLES  # likewise, on a simulated core

    def __str__(self) -> str:
        return str(self.implementation)

    @property
    def platform(self) -> Platform:
        return platforms.named(self.build.platform)

    @property
    def limits(self) -> Limits:
        return Limits(self.most_cycles, self.timeout)

    @property
    def seconds(self) -> float:
        return self.timeout or SILENT_SECONDS

    @property
    def tools(self) -> list[str]:
        launcher = self.platform.emulator or self.platform.flasher
        return [*self.build.tools, *launcher.split()[:1]]

    def on(self, platform: str) -> Target:
        # Another tree's Cortex-M4 assembly is of no use to the host.
        moved = (platform == HOST.name) != self.build.is_for(HOST)
        common = None if moved else self.build.common
        return replace(self, build=replace(self.build, platform=platform, common=common))

    def run(self, program: str, requests: Sequence[bytes] = (), profiled: bool = False) -> Output:
        return self.execute(self.image(program), program, requests, profiled)

    def image(self, program: str) -> Path:
        tools.require(*self.tools)
        return self.build.program(self.implementation, program, self.platform.image_format)

    def execute(
        self, image: Path, program: str, requests: Sequence[bytes] = (), profiled: bool = False
    ) -> Output:
        """A line that starts with ERROR is a failure."""
        timed = program in TIMED_PROGRAMS
        if self.platform is SIM:
            checked = program == "test"
            board = Board(
                image,
                requests,
                timed=timed,
                checked=checked,
                profiled=profiled,
                keeps_intervals=program != "hashing",  # it may read the counter millions of times
                limits=self.limits,
            )
            output = Output(board.run()[1:-1], board.intervals, board.moments)
        elif self.platform is AARCH64 and timed:
            modelled = program != "hashing"
            process = Process(
                image,
                modelled=modelled,
                profiled=profiled,
                twice=program == "speed",
                limits=self.limits,
            )
            output = Output(process.run()[1:-1], process.intervals)
        elif self.platform is HOST:
            output = Output(launch.in_process([str(image)], requests, self.seconds))
        elif self.platform.flasher:
            flasher = launch.command(self.platform.flasher, make_path(image))
            output = Output(launch.on_board(flasher, self.uart, requests, self.seconds))
        else:
            emulator = launch.command(self.platform.emulator, make_path(image))
            output = Output(launch.in_process(emulator, requests, self.seconds))
        if errors := [line for line in output.lines if line.startswith("ERROR")]:
            raise Failure(f'the {program} program printed "{errors[0]}"')
        return output

    def require_port(self) -> None:
        """Fails before anything is built if a physical board cannot be heard."""
        if self.platform.flasher:
            launch.open_port(self.uart).close()
