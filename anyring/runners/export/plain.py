"""Any other project: one implementation and its hashing, in one flat folder."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from anyring import backends, workspace
from anyring.errors import Failure
from anyring.runners import checks, host
from anyring.runners.build import Build
from anyring.runners.export import sources
from anyring.runners.export.sources import Files
from anyring.runners.implementations import Implementation
from anyring.runners.platforms import Target

INSTRUCTION_SETS = tuple(backends.INSTRUCTION_SETS)
LANDMARKS = ()
COMMANDS = {
    "ref": "cc -O3 -c *.c",
    "avx2": "cc -O3 -march=haswell -maes -c *.{suffixes}",
    "neon": "aarch64-linux-gnu-gcc -O3 -march=armv8-a -c *.{suffixes}",
    "m4": "arm-none-eabi-gcc -O3 -mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16 \\\n"
    "        -ffunction-sections -fdata-sections -c *.{suffixes}",
}
M4_CONDITION = "defined(__ARM_FP) && defined(__ARM_FEATURE_DSP)"
M4_GUARD = f"""\
/* On any other target the assembly files are empty, so that this is the only error. */
#if !({M4_CONDITION})
#error "anyring's m4 code needs a Cortex-M4F: use -mcpu=cortex-m4 -mfpu=fpv4-sp-d16 and \
-mfloat-abi=hard or softfp, or else export the ref implementation"
#endif
typedef int anyring_target_is_checked;
"""
M4_NOTES = """
The code keeps values in floating-point registers, so turn the FPU on before calling it.
`-mfloat-abi=softfp` serves a project that uses the soft-float ABI. On a part that caches SRAM, add
`-DANYRING_CACHED_SRAM`. Link with `--gc-sections`, to drop the hashing that is not used.
"""
README = """\
# {implementation}, from anyring

Compile every source file in this folder. No definition or include path is needed:

    {command}

`api.h` gives the sizes, and declares the `{implementation.primitive}` functions.
Each returns 0 on success. Byte arrays may have any alignment, and only the stack is used.

Supply this function from a cryptographic random source. It returns 0 on success:

    int randombytes(uint8_t *out, size_t length);
{notes}
`anyring export plain` wrote these files, and will not overwrite one that you have edited.
"""


def files(implementations: Sequence[Implementation]) -> Files:
    if len(implementations) != 1:
        raise Failure("a plain export takes one SCHEME/IMPLEMENTATION, such as saber/m4")
    [each] = implementations
    instruction_set = each.instruction_set.name
    backend = f"#ifndef ANYRING_BACKEND\n#define ANYRING_BACKEND {instruction_set}\n#endif\n"
    found = sources.with_hashing(each, backend)
    found["randombytes.h"] = (workspace.root() / "common/randombytes.h").read_text()
    assembly = [name for name in found if name.endswith(".S")]
    if instruction_set == "m4":
        found |= {name: f"#if {M4_CONDITION}\n{found[name]}#endif\n" for name in assembly}
        found["check_target.c"] = M4_GUARD
    found["README.md"] = README.format(
        implementation=each,
        command=COMMANDS[instruction_set].format(suffixes="c *.S" if assembly else "c"),
        notes=M4_NOTES * (instruction_set == "m4"),
    )
    return found


def prepare(tree: Path, scratch: Path) -> None:
    """There is no host, so our own tests stand in for its."""


def check(scratch: Path, implementations: Sequence[Implementation], seconds: float) -> None:
    [each] = implementations
    if each.obstacle:
        raise Failure(f"cannot check {each}: {each.obstacle}")
    copy = replace(each, directory=scratch, is_own=False)
    target = Target(copy, Build(host.native(each.instruction_set.home)), timeout=seconds)
    checks.functional(target)
    checks.known_answers(target)
    print(f"ok      {each}: functional tests and 100 known answers, on {target.build.platform}")
