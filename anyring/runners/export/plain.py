"""Any other project: some implementations and one copy of their hashing, in one flat folder."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from anyring import backends, includes, version, workspace
from anyring.errors import Failure
from anyring.runners import host
from anyring.runners.build import Build
from anyring.runners.export import cmake, public_header, sources
from anyring.runners.export.sources import Files
from anyring.runners.implementations import Implementation
from anyring.runners.platforms import Target
from anyring.runners.vectors import checks
from anyring.schemes import SCHEMES

INSTRUCTION_SETS = tuple(backends.INSTRUCTION_SETS)
LANDMARKS = ()
COMMANDS = {
    "ref": "cc -O3 -c *.c",
    "avx2": "cc -O3 -march=haswell -maes -c *.{suffixes}",
    "neon": "aarch64-linux-gnu-gcc -O3 -march=armv8-a -c *.{suffixes}",
    "m4": "arm-none-eabi-gcc -O3 -mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16 \\\n"
    "        -ffunction-sections -fdata-sections -c *.{suffixes}",
}
M4_NOTES = """
With an FPU the code keeps values in its registers, so turn it on before the first call. With
`-mfloat-abi=soft` it needs none. Link with `--gc-sections`, to drop what is not used.
"""
README = """\
# {names}, from anyring

Compile every source file in this folder. No definition or include path is needed:

    {command}

With CMake, `add_subdirectory` gives the target `anyring` instead. For a second export in one
project, first choose another name, as in `set(ANYRING_TARGET anyring_boot)`.

Include {headers}, from C or C++.
A header gives its scheme's sizes and functions, and the stack that they take. Each function
returns 0 on success. Byte arrays may have any alignment, and only the stack is used.

Supply this function of `randombytes.h` from a cryptographic random source. It returns 0 on success:

    int anyring_randombytes(uint8_t *out, size_t length);

If one of these facts holds, state it to save stack or time. Each is a macro and a CMake option:

{facts}
{notes}
`anyring export plain` wrote these files, and will not overwrite one that you have edited.
"""
# For --check: our programs supply randombytes.
RANDOM_SOURCE = """\
#include "randombytes.h"
int anyring_randombytes(uint8_t *out, size_t length) { return randombytes(out, length); }
"""
COMMENTS = {".md": "<!-- {} -->\n", ".txt": "# {}\n", ".cmake": "# {}\n", "": "({})\n\n"}


def files(implementations: Sequence[Implementation]) -> Files:
    """One scheme's files keep their names. Those of several get the scheme's name before them."""
    instruction_set = _shared_instruction_set(implementations)
    name, is_alone = instruction_set.name, len(implementations) == 1
    found: Files = {}
    for each in implementations:
        own = sources.scheme_files(each)
        found |= own if is_alone else _prefixed(own, f"{SCHEMES[each.scheme].identifier}_")
    found = {file: _with_own_random_source(text) for file, text in found.items()}
    backend = f"#ifndef ANYRING_BACKEND\n#define ANYRING_BACKEND {name}\n#endif\n"
    found = sources.with_hashing(found, instruction_set, backend)

    headers = {
        public_header.file_name(each): _with_own_random_source(public_header.text(each))
        for each in implementations
    }
    public = {
        **headers,
        public_header.FRAMES: _frames(implementations[0]),
        "randombytes.h": _with_own_random_source(_random_header()),
        **({"api.h": found["api.h"]} if is_alone else {}),
    }
    code = sorted(file for file in found if file.endswith((".c", ".S")))
    found |= cmake.files(code, public, instruction_set.flags)
    has_assembly = any(file.endswith(".S") for file in code)
    found["README.md"] = README.format(
        names=", ".join(map(str, implementations)),
        command=COMMANDS[name].format(suffixes="c *.S" if has_assembly else "c"),
        headers=", ".join(f"`{file}`" for file in headers) + " or NIST's `api.h`" * is_alone,
        facts="\n".join(f"- `{fact}`: {meaning}." for fact, meaning in sources.FACTS.items()),
        notes=M4_NOTES * (name == "m4"),
    )
    return {file: _stamp(file) + text for file, text in (found | public).items()}


def _shared_instruction_set(implementations: Sequence[Implementation]) -> backends.InstructionSet:
    schemes = [each.scheme for each in implementations]
    if twice := next((scheme for scheme in schemes if schemes.count(scheme) > 1), None):
        raise Failure(f"a plain export takes one SCHEME/IMPLEMENTATION of each, such as {twice}/m4")
    sets = {each.instruction_set for each in implementations}
    if sets == {backends.PORTABLE, backends.CORTEX_M4}:
        return backends.CORTEX_M4
    if len(sets) > 1:
        names = " and ".join(sorted(each.name for each in sets))
        raise Failure(f"one export has one copy of the hashing, so it cannot mix {names}")
    return sets.pop()


def _random_header() -> str:
    return (workspace.root() / "common/randombytes.h").read_text(encoding="utf-8")


def _with_own_random_source(text: str) -> str:
    """NaCl's and NIST's randombytes take a 64-bit length, and would link without a word."""
    text = re.sub(r"\brandombytes\b(?!\.h)", "anyring_randombytes", text)
    return re.sub(r"\bRANDOMBYTES_H\b", "ANYRING_RANDOMBYTES_H", text)


def _prefixed(own: Files, prefix: str) -> Files:
    def renamed(text: str) -> str:
        return includes.INCLUDE.sub(
            lambda line: line[0].replace('"', f'"{prefix}', 1) if line[1] in own else line[0], text
        )

    return {file if file == "LICENSE" else prefix + file: renamed(own[file]) for file in own}


def _frames(implementation: Implementation) -> str:
    own = sources.scheme_files(implementation)
    return own["frames.h"] + "\n" + own["frame_bytes.h"].replace('#include "frames.h"\n\n', "")


def _stamp(file: str) -> str:
    return COMMENTS.get(Path(file).suffix, "/* {} */\n").format(f"From {version.description()}")


def prepare(tree: Path, scratch: Path) -> None:
    """There is no host, so our own tests stand in for its."""


def check(scratch: Path, implementations: Sequence[Implementation], seconds: float) -> None:
    [each] = implementations
    if each.obstacle:
        raise Failure(f"cannot check {each}: {each.obstacle}")
    among_several = scratch / f"{SCHEMES[each.scheme].identifier}_api.h"
    if among_several.exists():  # our programs know a scheme by its api.h
        (scratch / "api.h").write_text(among_several.read_text())
    (scratch / "our_random_source.c").write_text(RANDOM_SOURCE)
    (scratch / "randombytes.h").write_text(
        _random_header() + _with_own_random_source(_random_header())
    )
    has_m4_hashing = "#define ANYRING_BACKEND m4" in (scratch / "symmetric.h").read_text()
    platform = "sim" if has_m4_hashing else host.native(each.instruction_set.home)
    copy = replace(each, directory=scratch, is_own=False)
    target = Target(copy, Build(platform), timeout=seconds)
    checks.functional(target)
    checks.known_answers(target)
    print(f"ok      {each}: functional tests and 100 known answers, on {target.build.platform}")
