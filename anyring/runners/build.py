"""Drives the Makefile."""

from __future__ import annotations

import hashlib
import os
import re
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from anyring import tools, workspace
from anyring.errors import Failure
from anyring.runners.implementations import Implementation

# What a pqm4 checkout has of hashing and AES. Later folders win.
FOREIGN_FOLDERS = ("mupq/common", "common")
FOREIGN_SOURCES = re.compile(
    r"(?!.*test)(fips202|sp800-185|keccak|sha2|crypto_hashblocks|aes).*\.[cSs]"
)
FOREIGN_HEADERS = re.compile(r"(?!hal|randombytes).*\.(h|i|inc)")


@dataclass(frozen=True)
class Build:
    """A platform and a set of flags. Each has a folder of its own."""

    platform: str = "sim"
    opt: str = "speed"
    lto: bool = False
    flags: tuple[str, ...] = ()
    compiler: str = ""  # for the host and aarch64, if not make's own choice
    common: Path | None = None  # another tree, whose hashing and AES replace ours
    iterations: int = 1

    @property
    def all_flags(self) -> list[str]:
        """With those that the environment adds, as it would for make."""
        cached = ["-DANYRING_CACHED_SRAM"] * (os.environ.get("CACHED_SRAM") == "1")
        return [*os.environ.get("EXTRA_CFLAGS", "").split(), *cached, *self.flags]

    @property
    def variant(self) -> str:
        parts = [self.opt] * (self.opt != "speed") + ["lto"] * self.lto
        if self.all_flags or self.compiler or self.common:
            parts.append(_digest((self.all_flags, self.compiler, self.common)))
        return "".join(f"+{part}" for part in parts)

    @property
    def folder(self) -> Path:
        return workspace.build_dir() / f"{self.platform}{self.variant}"

    @property
    def compiler_name(self) -> str:
        if self.platform == "host":
            return self.compiler or (os.environ.get("CC") or "cc").split()[0]
        return tools.AARCH64_COMPILER if self.platform == "aarch64" else tools.CROSS_COMPILER

    @property
    def is_cortex_m4(self) -> bool:
        return self.compiler_name == tools.CROSS_COMPILER

    def binutil(self, name: str) -> str:
        return name if self.platform == "host" else self.compiler_name.removesuffix("gcc") + name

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
        }
        if self.compiler:
            variables["CC"] = self.compiler
        if self.common:
            variables["COMMON_DIR"] = make_path(_stage_common(self.common))
        if implementation:
            variables |= _variables_for(implementation)
        command = ["make", "-s", f"-j{os.cpu_count()}", *map("=".join, variables.items())]
        command += [make_path(each) if isinstance(each, Path) else each for each in targets]
        environment = environment_for_make()
        with workspace.locked(self.folder):
            done = subprocess.run(
                command, cwd=workspace.root(), env=environment, capture_output=True, check=False
            )
        if done.returncode:
            raise Failure(f"the build failed:\n{done.stderr.decode(errors='replace').strip()}")


def environment_for_make() -> dict[str, str]:
    """A make above this process must not pass its own settings down."""
    inherited = ("MAKEFLAGS", "MAKELEVEL", "PLATFORM", "IMPLEMENTATION_PATH")
    return {name: value for name, value in os.environ.items() if name not in inherited}


def make_path(path: Path) -> str:
    """The path as the Makefile spells it."""
    root = workspace.root()
    text = str(path.relative_to(root) if path.is_relative_to(root) else path)
    if re.search(r"[\s:%#$;'\"()&|<>*?`=,]", text):
        raise Failure(f'make cannot handle the path "{text}"; choose a plainer one')
    return text


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:8]


def _variables_for(implementation: Implementation) -> dict[str, str]:
    if implementation.is_own:
        return {"IMPLEMENTATION_PATH": make_path(implementation.directory)}
    # A link gives the directory a path that make can handle, wherever it lies.
    folder = workspace.build_dir() / "staged" / implementation.tag
    link = folder / implementation.scheme / implementation.name
    with workspace.locked(link.parent):
        if not link.is_symlink():
            link.symlink_to(implementation.directory)
    # PQClean puts a prefix before every name in api.h.
    api = (link / "api.h").read_text(errors="replace")
    names = re.findall(r"\b(PQCLEAN_\w+?_)(CRYPTO_\w*BYTES|crypto_(?:kem|sign)\w*)\b", api)
    flags = " ".join(sorted({f"-D{name}={prefix}{name}" for prefix, name in names}))
    path = make_path(link)
    return {
        "IMPLEMENTATION_PATH": path,
        "EXTRA_PATHS": path,
        "EXTRA_PRIMITIVE": implementation.primitive,
        "API_FLAGS": flags,
    }


def _stage_common(tree: Path) -> Path:
    """One flat folder of links to another tree's hashing and AES."""
    tree = tree.resolve()
    if tree.name == "common" and (tree.parent / "mupq/common").is_dir():
        tree = tree.parent
    folders = [tree / name for name in FOREIGN_FOLDERS if (tree / name).is_dir()] or [tree]
    files = {
        path.name: path
        for folder in folders
        for path in sorted(folder.glob("*.*"))
        if FOREIGN_SOURCES.fullmatch(path.name) or FOREIGN_HEADERS.fullmatch(path.name)
    }
    if (two_way := tree / "keccak2x").is_dir():  # PQClean's, included by that path
        files |= {two_way.name: two_way} | {path.name: path for path in two_way.glob("*.[ch]")}
    if "fips202.c" not in files:
        raise Failure(f"{tree} has no fips202.c; give a pqm4 checkout with its mupq submodule")
    if "keccakf1600.S" in files:
        files.pop("keccakf1600.c", None)
    staged = workspace.build_dir() / "staged" / _digest(files)
    with workspace.locked(staged):
        for name, path in files.items():
            if not (staged / name).is_symlink():
                (staged / name).symlink_to(path)
    return staged
