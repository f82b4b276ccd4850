"""Drives the Makefile."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from anyring import platforms, processes, tools, workspace
from anyring.errors import Failure
from anyring.platforms import HOST, SIM
from anyring.runners.foreign_hashing import checkout_around, common_folder
from anyring.runners.implementation import Implementation
from anyring.runners.staging import variables_for
from anyring.workspace import digest, make_path


@dataclass(frozen=True)
class Build:
    """A platform and a set of flags. Each has a folder of its own."""

    platform: str = SIM.name
    opt: str = "speed"
    lto: bool = False
    flags: tuple[str, ...] = ()
    compiler: str = ""  # for the host and aarch64, if not make's own choice
    common: Path | None = None  # another tree, whose hashing and AES replace ours
    iterations: int = 1
    libraries: tuple[Path, ...] = ()  # archives that someone else's code calls
    ram_kib: int | None = None  # of the simulated board, if not hal/sim/platform.mk's choice
    flash_kib: int | None = None

    def __post_init__(self) -> None:
        platforms.named(self.platform)

    def is_for(self, platform: platforms.Platform) -> bool:
        return self.platform == platform.name

    @property
    def processor(self) -> platforms.Processor:
        return platforms.named(self.platform).processor

    @property
    def all_flags(self) -> list[str]:
        """With those that the environment adds, as it would for make."""
        flags = os.environ.get("EXTRA_CFLAGS", "").split()
        if os.environ.get("CACHED_SRAM") == "1":
            flags.append("-DANYRING_CACHED_SRAM")
        return [*flags, *self.flags]

    @property
    def variant(self) -> str:
        parts = [] if self.opt == "speed" else [self.opt]
        if self.lto:
            parts.append("lto")
        if self.all_flags or self.compiler or self.common:
            parts.append(digest((self.all_flags, self.compiler, self.common)))
        if self.ram_kib or self.flash_kib:
            parts.append(digest((self.ram_kib, self.flash_kib)))
        return "".join(f"+{part}" for part in parts)

    @property
    def folder(self) -> Path:
        return workspace.build_dir() / f"{self.platform}{self.variant}"

    @property
    def compiler_name(self) -> str:
        if self.is_for(HOST):
            return self.compiler or (os.environ.get("CC") or "cc").split()[0]
        return self.processor.compiler

    @property
    def is_cortex_m4(self) -> bool:
        return self.processor == platforms.CORTEX_M4

    def binutil(self, name: str) -> str:
        return name if self.is_for(HOST) else self.compiler_name.removesuffix("gcc") + name

    def binutil_output(self, name: str, *arguments: str) -> str:
        return processes.output_of([self.binutil(name), *arguments])

    def global_symbols(self, implementation: Implementation) -> list[str]:
        """Of an archive that has been built."""
        listing = self.binutil_output(
            "nm", "-g", "--defined-only", str(self.archive(implementation))
        )
        return [words[2] for words in map(str.split, listing.splitlines()) if len(words) == 3]

    @property
    def tools(self) -> list[str]:
        return ["make", "cc", self.compiler_name]

    def archive(self, implementation: Implementation) -> Path:
        return self.folder / f"obj/lib{implementation.stem}.a"

    @property
    def symmetric_archive(self) -> Path:
        return self.folder / "obj/libsymcrypto.a"

    def program(self, implementation: Implementation, name: str, suffix: str = "elf") -> Path:
        """Builds one program, and returns its path."""
        folder = "elf" if suffix == "elf" else "bin"
        path = self.folder / f"{folder}/{implementation.stem}_{name}.{suffix}"
        self.make([path], implementation)
        return path

    def make(
        self,
        targets: Sequence[Path | str],
        implementation: Implementation | None = None,
        **variables: str,
    ) -> None:
        tools.require(*self.tools)
        variables |= {
            "BUILD_DIR": make_path(workspace.build_dir()),
            "PLATFORM": self.platform,
            "VARIANT": self.variant,
            "OPT": self.opt,
            "LTO": str(int(self.lto)),
            "MUPQ_ITERATIONS": str(self.iterations),
            "EXTRA_CFLAGS": " ".join(self.all_flags),
            "IMPLEMENTATION_PATH": "",
            "RAM_KIB": str(self.ram_kib or ""),
            "FLASH_KIB": str(self.flash_kib or ""),
        }
        if self.libraries:
            variables["EXTRA_LIBRARIES"] = " ".join(map(make_path, self.libraries))
        if self.compiler:
            variables["CC"] = self.compiler
        if self.common:
            variables["COMMON_DIR"] = make_path(common_folder(self.common))
        if implementation and implementation.is_own:
            variables["IMPLEMENTATION_PATH"] = make_path(implementation.directory)
        elif implementation:
            variables |= variables_for(implementation)
        command = ["make", "-s", f"-j{os.cpu_count()}", *map("=".join, variables.items())]
        command += [make_path(each) if isinstance(each, Path) else each for each in targets]
        with workspace.locked(self.folder):
            try:
                processes.output_of(command, workspace.root(), title="the build")
            except Failure as failure:
                raise Failure(f"{failure}{self._advice(str(failure), implementation)}") from None

    def _advice(self, errors: str, implementation: Implementation | None) -> str:
        if self.is_for(SIM) and (full := re.search(r"region .(ram|flash). overflow", errors)):
            return f"\n--{full[1]} gives the simulated board more."
        tree = checkout_around(implementation.directory) if implementation else None
        if tree and not self.common:
            return f"\nIf it needs more of pqm4's hashing or AES than ours has, add --common {tree}"
        return ""
