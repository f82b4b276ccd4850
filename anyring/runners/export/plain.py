"""Any other project: some implementations and one copy of their hashing, in one flat folder."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from anyring import backends, includes, version, workspace
from anyring.errors import Failure
from anyring.runners import checks, host
from anyring.runners.build import Build
from anyring.runners.export import public_header, sources
from anyring.runners.export.sources import Files
from anyring.runners.implementations import Implementation
from anyring.runners.platforms import Target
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
M4_CONDITION = "defined(__thumb2__) && defined(__ARM_FEATURE_DSP)"
GUARDS = {
    "m4": f"""\
/* On any other target the assembly files are empty, so that this is the first error. */
#if !({M4_CONDITION})
#error "anyring's m4 code needs a Cortex-M4, M7 or M33 with the DSP instructions. \
For any other core, export the ref implementation"
#endif
""",
    "ref": """\
#if defined(__ARM_ARCH_7M__) && !defined(ANYRING_ACCEPT_CORTEX_M3)
#warning "the Cortex-M3's long multiplier ends early on small operands, so this code is not \
constant time there. Define ANYRING_ACCEPT_CORTEX_M3 to accept that"
#endif
""",
}
M4_NOTES = """
With an FPU the code keeps values in its registers, so turn it on before the first call. With
`-mfloat-abi=soft` it needs none. On a part that caches SRAM, such as a Cortex-M7, add
`-DANYRING_CACHED_SRAM`. Link with `--gc-sections`, to drop what is not used.
"""
README = """\
# {names}, from anyring

Compile every source file in this folder. No definition or include path is needed:

    {command}

With CMake, `add_subdirectory` gives the target `anyring` instead.

Include {headers}, from C or C++.
A header gives its scheme's sizes and functions, and the stack that they take. Each function
returns 0 on success. Byte arrays may have any alignment, and only the stack is used.

Supply this function of `randombytes.h` from a cryptographic random source. It returns 0 on success:

    int randombytes(uint8_t *out, size_t length);
{notes}
`anyring export plain` wrote these files, and will not overwrite one that you have edited.
"""
CMAKE = """\
cmake_minimum_required(VERSION 3.13)
project(anyring LANGUAGES C)

option(ANYRING_CACHED_SRAM "The part caches SRAM, so no secret may index memory" OFF)

set(sources{sources})
add_library(anyring STATIC ${{sources}})
add_library(anyring::anyring ALIAS anyring)

# The C compiler takes the assembly too, so that both get the same CPU, ABI and definitions.
list(FILTER sources INCLUDE REGEX "[.]S$")
set_source_files_properties(${{sources}} PROPERTIES
  LANGUAGE C COMPILE_FLAGS "-x assembler-with-cpp")
target_compile_options(anyring PRIVATE -ffunction-sections -fdata-sections{flags})
if(ANYRING_CACHED_SRAM)
  target_compile_definitions(anyring PUBLIC ANYRING_CACHED_SRAM)
endif()

# Users see only these, so that no aes.h or sha2.h of ours hides one of theirs.
foreach(header {headers})
  configure_file(${{header}} include/${{header}} COPYONLY)
endforeach()
target_include_directories(anyring INTERFACE "${{CMAKE_CURRENT_BINARY_DIR}}/include")
"""
COMMENTS = {".md": "<!-- {} -->\n", ".txt": "# {}\n", "": "({})\n\n"}


def files(implementations: Sequence[Implementation]) -> Files:
    """One scheme's files keep their names. Those of several get the scheme's name before them."""
    instruction_set = _shared_instruction_set(implementations)
    name, is_alone = instruction_set.name, len(implementations) == 1
    found: Files = {}
    for each in implementations:
        own = sources.scheme_files(each)
        found |= own if is_alone else _prefixed(own, f"{SCHEMES[each.scheme].identifier}_")
    backend = f"#ifndef ANYRING_BACKEND\n#define ANYRING_BACKEND {name}\n#endif\n"
    found = sources.with_hashing(found, instruction_set, backend)
    if name == "m4":
        assembly = (file for file in list(found) if file.endswith(".S"))
        found |= {file: f"#if {M4_CONDITION}\n{found[file]}#endif\n" for file in assembly}
    if name in GUARDS:
        found["check_target.c"] = f"{GUARDS[name]}typedef int anyring_target_is_checked;\n"

    headers = {public_header.file_name(each): public_header.text(each) for each in implementations}
    public = {
        **headers,
        public_header.FRAMES: _frames(implementations[0]),
        "randombytes.h": (workspace.root() / "common/randombytes.h").read_text(),
        **({"api.h": found["api.h"]} if is_alone else {}),
    }
    code = sorted(file for file in found if file.endswith((".c", ".S")))
    found["CMakeLists.txt"] = CMAKE.format(
        sources="".join(f"\n  {file}" for file in code),
        flags="".join(f" {flag}" for flag in instruction_set.flags),
        headers=" ".join(public),
    )
    has_assembly = any(file.endswith(".S") for file in code)
    found["README.md"] = README.format(
        names=", ".join(map(str, implementations)),
        command=COMMANDS[name].format(suffixes="c *.S" if has_assembly else "c"),
        headers=", ".join(f"`{file}`" for file in headers) + " or NIST's `api.h`" * is_alone,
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
    has_m4_hashing = "#define ANYRING_BACKEND m4" in (scratch / "symmetric.h").read_text()
    platform = "sim" if has_m4_hashing else host.native(each.instruction_set.home)
    copy = replace(each, directory=scratch, is_own=False)
    target = Target(copy, Build(platform), timeout=seconds)
    checks.functional(target)
    checks.known_answers(target)
    print(f"ok      {each}: functional tests and 100 known answers, on {target.build.platform}")
