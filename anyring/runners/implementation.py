"""One implementation, ours or someone else's. implementations.py finds them."""

from __future__ import annotations

import hashlib
from dataclasses import dataclass
from pathlib import Path

from anyring import backends, platforms
from anyring.files import MIB, read_text
from anyring.runners import host
from anyring.schemes import SCHEMES

MOST_HEADER_BYTES = 4 * MIB
SOURCE_SUFFIXES = (".c", ".S", ".s")


@dataclass(frozen=True)
class Implementation:
    scheme: str
    name: str
    directory: Path
    is_own: bool = True
    files: tuple[Path, ...] = ()  # if it is some loose files, and not all of a directory
    includes: tuple[Path, ...] = ()  # further folders to search for headers

    def __str__(self) -> str:
        return f"{self.scheme}/{self.label}"

    @property
    def label(self) -> str:
        """The name, marked if someone else's could be taken for ours."""
        is_taken = not self.is_own and self.scheme in SCHEMES and self.name in backends.NAMES
        return f"{self.name}-extra" if is_taken else self.name

    @property
    def instruction_set(self) -> backends.InstructionSet:
        """Someone else's code is built for whatever platform is asked, as portable code is."""
        return backends.instruction_set_of(self.name) if self.is_own else backends.PORTABLE

    @property
    def sources(self) -> list[Path]:
        paths = self.files or sorted(self.directory.glob("[!.]*"))
        if not self.files and (self.directory / "randombytes.h").is_file():
            paths = [path for path in paths if path.name != "randombytes.c"]  # the platform has one
        return [path for path in paths if path.suffix in SOURCE_SUFFIXES]

    @property
    def folders(self) -> list[Path]:
        parents = (path.parent for path in self.files)
        return list(dict.fromkeys([self.directory, *parents, *self.includes]))

    @property
    def api(self) -> str:
        if self.files:
            return ""
        return read_text(self.directory / "api.h", MOST_HEADER_BYTES)

    @property
    def primitive(self) -> str:
        if self.is_own:
            return self.directory.parent.parent.name
        return "crypto_kem" if "CIPHERTEXTBYTES" in self.api else "crypto_sign"

    @property
    def expanded_bytes(self) -> dict[str, int]:
        """Of "pk" and "sk". Only ours have it, and it is empty without expanded keys."""
        scheme = SCHEMES[self.scheme]
        return backends.backends_of(scheme)[self.name].expanded_bytes(scheme)

    @property
    def stem(self) -> str:
        """What the names of its archive and its programs start with."""
        origin = self.primitive if self.is_own else f"extra_{self.tag}"
        return f"{origin}_{self.scheme}_{self.name}"

    @property
    def tag(self) -> str:
        """Tells it from another directory of the same name."""
        return hashlib.sha256(b"\0".join(map(bytes, [self.directory, *self.files]))).hexdigest()[:8]

    def runs_on(self, platform_name: str) -> bool:
        return platforms.named(platform_name).processor.runs(self.instruction_set)

    @property
    def obstacle(self) -> str:
        """Why this machine cannot run it, or an empty string."""
        # Someone else's directory called avx2 is built with AVX2 too.
        instruction_set = backends.INSTRUCTION_SETS.get(self.name, self.instruction_set)
        if missing := host.lacking(instruction_set):
            return f"this CPU lacks {', '.join(missing)}"
        return ""
