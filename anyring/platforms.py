"""The table of platforms. Each has a folder of the same name in hal/, which says how to build."""

from __future__ import annotations

import platform
from dataclasses import dataclass

from anyring import backends, tools
from anyring.backends import InstructionSet
from anyring.errors import Failure


@dataclass(frozen=True)
class Processor:
    title: str  # empty for the host's, which names itself
    tuned: InstructionSet | None  # what it runs besides portable code
    compiler: str = ""  # empty for the host's own
    records: str = ""  # its name in benchmarks/records.csv

    def runs(self, instruction_set: InstructionSet) -> bool:
        return instruction_set in (backends.PORTABLE, self.tuned)


CORTEX_M4 = Processor("the Cortex-M4", backends.CORTEX_M4, tools.CROSS_COMPILER, "m4")
CORTEX_A72 = Processor("the Cortex-A72", backends.NEON, tools.AARCH64_COMPILER, "a72")
_TUNED_FOR_MACHINE = {"x86_64": backends.AVX2, "aarch64": backends.NEON, "arm64": backends.NEON}
THIS_MACHINE = Processor("", _TUNED_FOR_MACHINE.get(platform.machine()))


@dataclass(frozen=True)
class Platform:
    name: str
    processor: Processor
    unit: str  # of hal_get_time
    flasher: str = ""  # only physical boards have one
    image_format: str = "elf"
    emulator: str = ""


SIM = Platform("sim", CORTEX_M4, "modelled cycles")
HOST = Platform("host", THIS_MACHINE, "ticks")
AARCH64 = Platform(
    "aarch64", CORTEX_A72, "modelled cycles", emulator="qemu-aarch64 -cpu cortex-a72 {image}"
)
# With -icount the timer follows the count of instructions, and not the host's clock.
QEMU_BOARD = Platform(
    "mps2-an386",
    CORTEX_M4,
    "ticks",
    emulator="qemu-system-arm -M mps2-an386 -display none -monitor none -serial stdio "
    "-semihosting -icount shift=5,sleep=off -kernel {image}",
)
PHYSICAL_BOARDS = [
    Platform(
        "stm32f4discovery",
        CORTEX_M4,
        "cycles",
        flasher="st-flash {MUPQ_ST_FLASH_ARGS} --reset write {image} 0x8000000",
        image_format="bin",
    ),
    Platform(
        "nucleo-l4r5zi",
        CORTEX_M4,
        "cycles",
        flasher="openocd -f hal/nucleo-l4r5zi/openocd.cfg -c 'program {image} verify reset exit'",
        image_format="hex",
    ),
]
PLATFORMS = {each.name: each for each in (SIM, HOST, *PHYSICAL_BOARDS, QEMU_BOARD, AARCH64)}


def named(name: str) -> Platform:
    if name not in PLATFORMS:
        raise Failure(f'there is no platform "{name[:40]}", only {", ".join(PLATFORMS)}')
    return PLATFORMS[name]
