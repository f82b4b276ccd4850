"""What differs between the machines that the runners start on: Linux and macOS, x86 and Arm."""

from __future__ import annotations

import os
import platform
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from anyring import platforms, processes
from anyring.backends import InstructionSet


def native(platform_name: str) -> str:
    """A host needs no emulator for the instruction set that it has itself."""
    is_own = platforms.named(platform_name).processor.tuned == platforms.THIS_MACHINE.tuned
    return platforms.HOST.name if is_own else platform_name


@cache
def _linux_field(name: str) -> str:
    info = Path("/proc/cpuinfo")
    found = re.search(rf"^{name}\s*: (.*)", info.read_text() if info.exists() else "", re.MULTILINE)
    return found[1] if found else ""


def cpu_name() -> str:
    if sys.platform == "darwin":
        query = ["sysctl", "-n", "machdep.cpu.brand_string"]
        return processes.output_of(query).strip()
    if part := _linux_field("CPU part"):
        return f"Arm, implementer {_linux_field('CPU implementer')}, part {part}"
    return _linux_field("model name") or platform.machine()


def x86_features() -> set[str]:
    return set(_linux_field("flags").split() if platform.machine() == "x86_64" else ())


def lacking(instruction_set: InstructionSet) -> list[str]:
    """Those of its features that this CPU does not have."""
    return sorted(instruction_set.cpu_features - x86_features())


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@contextmanager
def one_core() -> Iterator[None]:
    """Keeps this process and its children on one core. macOS has no way to."""
    if sys.platform != "linux":
        yield
        return
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(allowed)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)
