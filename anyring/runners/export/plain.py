"""Any other project: some implementations and one copy of their hashing, in one flat folder."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from anyring import backends, version, workspace
from anyring.errors import Failure
from anyring.runners import host
from anyring.runners.build import Build
from anyring.runners.export import cmake, public_header, sources
from anyring.runners.export.sources import Files
from anyring.runners.implementations import Implementation
from anyring.runners.platforms import Target
from anyring.runners.vectors import checks
from anyring.schemes import SCHEMES

INSTRUCTION_SETS = tuple(backends.INSTRUCTION_SETS.values())
LANDMARKS = ()
HOOK_HEADER = "keccak_hook.h"
HOOK_NOTES = f"""
To hash on the chip's own Keccak, see `{HOOK_HEADER}`.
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
    }
    public |= {file: found[file] for file in ("api.h", HOOK_HEADER) if file in found}
    code = sorted(file for file in found if file.endswith((".c", ".S")))
    found |= cmake.files(code, public, instruction_set.flags)
    includes = ", ".join(f"`{file}`" for file in headers)
    notes = sources.M4_NOTES if instruction_set == backends.CORTEX_M4 else ""
    if HOOK_HEADER in found and "keccak_queue.h" not in found:
        notes += HOOK_NOTES
    found["README.md"] = README.format(
        names=", ".join(map(str, implementations)),
        command=sources.command_for(instruction_set, code),
        headers=f"{includes} or NIST's `api.h`" if is_alone else includes,
        facts="\n".join(f"- `{fact}`: {meaning}." for fact, meaning in sources.FACTS.items()),
        notes=notes,
    )
    return sources.stamped(found | public, f"From {version.description()}")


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
    """Renames each file, and every mention of it in an #include or a comment."""
    names = "|".join(re.escape(file) for file in own if file != "LICENSE")
    mention = re.compile(rf"(?<![\w.<>])(?=(?:{names})\b)")
    return {mention.sub(prefix, file): mention.sub(prefix, text) for file, text in own.items()}


def _frames(implementation: Implementation) -> str:
    own = sources.scheme_files(implementation)
    return own["frames.h"] + "\n" + own["frame_bytes.h"].replace('#include "frames.h"\n\n', "")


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
    name = (scratch / "symmetric.h").read_text().partition("#define ANYRING_BACKEND ")[2].split()[0]
    platform = host.native(backends.INSTRUCTION_SETS[name].home)  # which has the shared hashing
    copy = replace(each, directory=scratch, is_own=False)
    target = Target(copy, Build(platform), timeout=seconds)
    checks.functional(target)
    checks.known_answers(target)
    print(f"ok      {each}: functional tests and 100 known answers, on {target.build.platform}")
