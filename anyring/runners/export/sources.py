"""The files of an implementation, as text, with no links."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from anyring import backends, includes, version, workspace
from anyring.errors import Failure
from anyring.headers.pieces import LICENCE
from anyring.runners.implementations import Implementation

Files = dict[str, str]  # text by relative path
# Each public header of common/, and how the names of the files behind it start.
PRIMITIVES = {"fips202.h": ("fips202", "keccak"), "sha2.h": ("sha2",), "aes.h": ("aes",)}
EXCLUSIVE_BUFFERS, UNCACHED_SRAM = "ANYRING_EXCLUSIVE_BUFFERS", "ANYRING_UNCACHED_SRAM"
FACTS = {
    EXCLUSIVE_BUFFERS: "Nobody else sees or changes a buffer during a call",
    UNCACHED_SRAM: "Every SRAM address takes the same time",
}
M4_NOTES = """
With an FPU the code keeps values in its registers, so turn it on before the first call. With
`-mfloat-abi=soft` it needs none. Link with `--gc-sections`, to drop what is not used.
"""
RELEASE = f"From anyring {version.VERSION}"
# By suffix. A file without one is data for a host's scripts, which allow no comment.
COMMENTS = {".md": "<!-- {} -->\n", ".txt": "# {}\n", ".cmake": "# {}\n"}
COMMENTS |= dict.fromkeys((".c", ".h", ".S"), "/* {} */\n")


def scheme_files(implementation: Implementation) -> Files:
    return read([*implementation.directory.glob("*.*"), workspace.root() / "LICENSE"])


def stamped(files: Files, origin: str) -> Files:
    """Each file starts with where it came from, and its licence."""
    found = dict(files)
    for name, text in files.items():
        path = Path(name)
        if comment := "({})\n\n" if path.name == "LICENSE" else COMMENTS.get(path.suffix):
            lines = [origin] if LICENCE in text else [origin, LICENCE]
            found[name] = "".join(map(comment.format, lines)) + text
    return found


def with_hashing(files: Files, instruction_set: backends.InstructionSet, settings: str) -> Files:
    """Adds what they need of common/. `settings` goes at the top of symmetric.h."""
    used = [h for h in PRIMITIVES if any(f'#include "{h}"' in text for text in files.values())]
    starts = ("symmetric", *(start for header in used for start in PRIMITIVES[header]))
    common = backends.files_in(workspace.root(), instruction_set.hashing_folders)
    hashing = read([path for name, path in common.items() if name.startswith(starts)])
    hashing = {
        name: hashing[name] for name in sorted(includes.used(files | hashing) & set(hashing))
    }
    hashing["symmetric.h"] = f"{settings}\n{hashing['symmetric.h']}"
    if clashes := files.keys() & hashing.keys():
        raise Failure(f"a scheme and common/ both have {', '.join(sorted(clashes))}")
    return files | hashing


def command_for(instruction_set: backends.InstructionSet, files: Iterable[str]) -> str:
    """How a README says to compile them."""
    compiler = " ".join([instruction_set.by_hand, *instruction_set.flags])
    patterns = "*.c *.S" if any(file.endswith(".S") for file in files) else "*.c"
    return f"{compiler} \\\n        -O3 -ffunction-sections -fdata-sections -c {patterns}"


def stated(fact: str, unless: str = "") -> str:
    conditions = " && ".join(f"!defined({name})" for name in (fact, unless) if name)
    return f"/* {FACTS[fact]}. */\n#if {conditions}\n#define {fact}\n#endif\n"


def with_facts(files: Files, facts: str) -> Files:
    """Every source file, and api.h, sees `facts` first, whatever flags the host compiles with."""
    reached = (name for name in files if name.endswith((".c", ".S")) or name == "api.h")
    prefixed = {name: f'#include "anyring_facts.h"\n{files[name]}' for name in reached}
    return files | prefixed | {"anyring_facts.h": facts}


def inside(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": text for name, text in files.items()}


def read(paths: list[Path]) -> Files:
    return {path.name: path.read_text(encoding="utf-8") for path in sorted(paths)}
