"""The table of instruction sets and implementations.

An implementation is one row of BACKENDS and its own files. The generator, the runners, the exports
and the tests read this table, and make reads its copy, mupq/mk/table.mk.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from anyring.errors import Failure
from anyring.schemes import Scheme

T = TypeVar("T")


@dataclass(frozen=True)
class Hashing:
    """Instructions for hashing that only some CPUs have. libanyring builds these families once more
    with these flags, and lib/cpu.c tests for all that the flags let a compiler use."""

    name: str
    families: tuple[str, ...]
    flags: tuple[str, ...]


ON_KECCAK, ON_SHA2_AND_AES = ("saber", "ml-kem", "ml-dsa"), ("lac",)  # NTRU hardly hashes


@dataclass(frozen=True)
class InstructionSet:
    """What a CPU must run. Its implementations share one copy of the hashing, under its name."""

    name: str
    home: str  # the platform on which it is tested most quickly
    parts: tuple[str, ...] = ()  # folders of src/base/ and of common/, after the portable ones
    flags: tuple[str, ...] = ()  # for the compiler, besides the platform's
    cpu_features: frozenset[str] = frozenset()  # as Linux names them
    supercop_abi: str = ""
    hashings: tuple[Hashing, ...] = ()  # the fastest first
    by_hand: str = "cc"  # how an export's README starts a compiler for it, before `flags`

    @property
    def hashing_folders(self) -> list[str]:
        return ["common", *(f"common/{part}" for part in ("ref", *self.parts))]


PORTABLE = InstructionSet("ref", home="host")
CORTEX_M4 = InstructionSet(
    "m4",
    home="sim",
    parts=("m4",),
    by_hand="arm-none-eabi-gcc -mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16",
)
AVX2 = InstructionSet(
    "avx2",
    home="host",
    parts=("vector", "avx2"),
    flags=("-march=haswell", "-maes"),
    # All that those flags let a compiler use. lib/cpu.c tests for the same.
    cpu_features=frozenset(
        {"avx2", "bmi1", "bmi2", "abm", "movbe", "popcnt", "fma", "f16c", "aes", "pclmulqdq"}
    ),
    supercop_abi="amd64",
    hashings=(
        Hashing("avx512", ON_KECCAK, ("-DANYRING_KECCAK_AVX512",)),
        Hashing("sha_vaes", ON_SHA2_AND_AES, ("-msha", "-mvaes")),
        Hashing("sha", ON_SHA2_AND_AES, ("-msha",)),
    ),
)
NEON = InstructionSet(
    "neon",
    home="aarch64",
    parts=("vector", "neon"),
    supercop_abi="aarch64",
    by_hand="aarch64-linux-gnu-gcc -march=armv8-a",
    hashings=(
        Hashing("sha3", ON_KECCAK, ("-march=armv8.2-a+crypto+sha3",)),
        Hashing("crypto", ON_SHA2_AND_AES, ("-march=armv8-a+crypto",)),
    ),
)
INSTRUCTION_SETS = {each.name: each for each in (PORTABLE, CORTEX_M4, AVX2, NEON)}


@dataclass(frozen=True)
class Expanded:
    """The bytes that a back end's expanded keys take. The C stops the build if they are too few."""

    entry: int  # for each transformed polynomial of the public key
    secret: int = 0  # for the transformed secret, for each row of the matrix


@dataclass(frozen=True)
class Backend:
    """One implementation of every parameter set of a family."""

    family: str
    name: str
    instruction_set: InstructionSet
    parts: tuple[str, ...] = ()  # folders of src/schemes/<family>/, after the portable ones
    generator: str = ""  # a module of anyring/generator/schemes/<family>/
    options: Mapping[str, object] = field(default_factory=dict)  # keywords for that module
    omits: tuple[str, ...] = ()  # files of earlier parts whose work its own code does
    expanded: Expanded | None = None  # if it has expanded keys

    def expanded_bytes(self, scheme: Scheme) -> dict[str, int]:
        """Of the public and the secret key, each with the 64 bytes of its tag."""
        if not self.expanded:
            return {}
        sizes = scheme.expanded_sizes(self.expanded.entry, self.expanded.secret)
        return {kind: 64 + size for kind, size in zip(("pk", "sk"), sizes, strict=True)}

    def folders(self, scheme: Scheme) -> list[str]:
        """In order: a file replaces an earlier one of the same name, so `ref` is the fallback."""
        own_parts = ("", "scalar", "ref", *self.parts)
        api = f"src/api/{scheme.primitive.removeprefix('crypto_')}"
        return [
            "src/base",
            *(f"src/base/{part}" for part in ("scalar", *self.instruction_set.parts)),
            "src/api",
            api,
            *([f"{api}/expanded"] if self.expanded else []),
            *(
                f"src/schemes/{folder}/{part}".rstrip("/")
                for folder in (*scheme.shared_folders, self.family)
                for part in own_parts
            ),
        ]


FOR_AVX2, FOR_NEON = ("vector", "avx2"), ("vector", "neon")
ML_KEM_KEYS, ML_DSA_KEYS = Expanded(512), Expanded(1024, 1024)
PORTABLE_POLYS = ("poly.c",)
M4_ML_DSA_OMITS = (*PORTABLE_POLYS, "hint_packing.c")

# Where a CPU runs several of a family's rows, the library takes the earliest but for `ref`.
# fmt: off
BACKENDS = [
    Backend("saber", "ref", PORTABLE, expanded=Expanded(512, 512)),
    Backend("saber", "m4", CORTEX_M4, ("m4",), "m4", expanded=Expanded(1024, 1792)),
    Backend("saber", "m4stack", CORTEX_M4, ("m4stack",), "m4stack", expanded=Expanded(1024, 128)),
    Backend("saber", "avx2", AVX2, FOR_AVX2, "avx2", expanded=Expanded(1024, 2048)),
    Backend("saber", "neon", NEON, FOR_NEON, "neon", expanded=Expanded(1024, 2048)),

    Backend("ntru", "ref", PORTABLE),
    Backend("ntru", "m4", CORTEX_M4, ("m4",), "m4", omits=("divsteps.c", "sort.c")),
    Backend("ntru", "avx2", AVX2, FOR_AVX2, "avx2", omits=("divsteps.c",)),
    Backend("ntru", "neon", NEON, FOR_NEON, "neon", omits=("divsteps.c",)),

    Backend("lac", "ref", PORTABLE, generator="ref"),
    Backend("lac", "m4", CORTEX_M4, ("m4",), "m4"),
    Backend("lac", "avx2", AVX2, FOR_AVX2, "avx2"),
    Backend("lac", "neon", NEON, FOR_NEON, "neon"),

    Backend("ml-kem", "ref", PORTABLE, generator="ref", expanded=ML_KEM_KEYS),
    Backend("ml-kem", "m4", CORTEX_M4, ("m4",), "m4", omits=PORTABLE_POLYS, expanded=ML_KEM_KEYS),
    Backend("ml-kem", "m4stack", CORTEX_M4, ("m4", "m4stack"), "m4", {"packed_vectors": True},
        omits=PORTABLE_POLYS, expanded=ML_KEM_KEYS),
    Backend("ml-kem", "avx2", AVX2, FOR_AVX2, "avx2", omits=PORTABLE_POLYS, expanded=ML_KEM_KEYS),
    Backend("ml-kem", "neon", NEON, FOR_NEON, "neon", omits=PORTABLE_POLYS, expanded=ML_KEM_KEYS),

    Backend("ml-dsa", "ref", PORTABLE, generator="ref", expanded=Expanded(1024, 2048)),
    Backend("ml-dsa", "m4", CORTEX_M4, ("m4",), "m4", omits=M4_ML_DSA_OMITS, expanded=ML_DSA_KEYS),
    Backend("ml-dsa", "m4stack", CORTEX_M4, ("m4", "m4stack"), "m4", {"least_memory": True},
        omits=M4_ML_DSA_OMITS, expanded=ML_DSA_KEYS),
    Backend("ml-dsa", "avx2", AVX2, FOR_AVX2, "avx2", omits=PORTABLE_POLYS, expanded=ML_DSA_KEYS),
    Backend("ml-dsa", "neon", NEON, FOR_NEON, "neon", omits=PORTABLE_POLYS, expanded=ML_DSA_KEYS),
]
# fmt: on
NAMES = tuple(dict.fromkeys(row.name for row in BACKENDS))
REFERENCE = "ref"  # every family has this one
LEAST_STACK = "m4stack"  # held to the records for stack, where the others are to those for speed


def backends_of(scheme: Scheme) -> dict[str, Backend]:
    return {row.name: row for row in BACKENDS if row.family == scheme.family}


def instruction_sets_by_name() -> dict[str, InstructionSet]:
    """For each implementation's name. A name means the same instruction set in every family."""
    found: dict[str, InstructionSet] = {}
    for row in BACKENDS:
        if found.setdefault(row.name, row.instruction_set) != row.instruction_set:
            raise ValueError(f"the name {row.name} stands for two instruction sets")
    return found


def instruction_set_of(name: str) -> InstructionSet:
    """Of the implementations that have this name."""
    if name not in (by_name := instruction_sets_by_name()):
        raise Failure(f'no implementation is called "{name}", only {", ".join(by_name)}')
    return by_name[name]


def layered(files: Iterable[tuple[str, T]]) -> dict[str, T]:
    """The files that remain when each replaces an earlier one. a.S replaces a.c too."""
    slots = {name if name.endswith(".h") else Path(name).stem: (name, file) for name, file in files}
    return dict(sorted(slots.values(), key=lambda pair: pair[0]))


def files_in(root: Path, folders: Iterable[str]) -> dict[str, Path]:
    """By name: the sources and headers of these folders, layered."""
    paths = (path for folder in folders for path in sorted((root / folder).glob("*.[chS]")))
    return layered((path.name, path) for path in paths)
