"""pqm4: portable and Cortex-M4 code, on that tree's own hashing and AES."""

from __future__ import annotations

import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from anyring import backends, tools
from anyring.errors import Failure
from anyring.runners.build import Build
from anyring.runners.export import sources, trial
from anyring.runners.export.sources import Files
from anyring.runners.implementations import Implementation
from anyring.runners.platforms import Target
from anyring.runners.secrecy import findings

INSTRUCTION_SETS = (backends.PORTABLE, backends.CORTEX_M4)
LANDMARKS = ("crypto_kem", "mupq")
BOARD = "mps2-an386"  # pqm4's name for the one that QEMU runs
SCRIPTS = ("test", "testvectors")
# Left out of a trial: history, build output, and what mps2-an386 does not need.
CLUTTER = (".git", "obj", "obj-host", "elf", "bin", "bin-host", "libopencm3", "__pycache__")
FACTS = sources.stated(sources.EXCLUSIVE_BUFFERS) + sources.stated(
    sources.UNCACHED_SRAM, unless="ANYRING_CACHED_SRAM"
)


def files(implementations: Sequence[Implementation]) -> Files:
    found: Files = {}
    for each in implementations:
        own = sources.with_facts(sources.scheme_files(each), FACTS)
        found |= sources.inside(f"{each.primitive}/{each}", own)
    return sources.stamped(found, sources.RELEASE)


def prepare(tree: Path, scratch: Path) -> None:
    """Copies the tree, without any of its schemes."""
    for needed in ("Makefile", "test.py", "testvectors.py", "mupq/mupq.py"):
        if not (tree / needed).exists():
            raise Failure(
                f"--check needs a pqm4 checkout with its submodules: {tree} lacks {needed}"
            )
    tools.require("make", "gcc", tools.CROSS_COMPILER, "qemu-system-arm")

    def ignored(folder: str, names: list[str]) -> list[str]:
        holds_schemes = Path(folder).name in ("crypto_kem", "crypto_sign")
        return [n for n in names if n in CLUTTER or (holds_schemes and Path(folder, n).is_dir())]

    shutil.copytree(tree, scratch, symlinks=True, ignore=ignored, dirs_exist_ok=True)


def check(scratch: Path, implementations: Sequence[Implementation], seconds: float) -> None:
    scheme = implementations[0].scheme
    if backends.PORTABLE not in (each.instruction_set for each in implementations):
        raise Failure(f"pqm4 compares with {scheme}/ref, so --check needs that one too")
    # After a failed build its scripts would hang, and hide the compiler's message.
    for each in implementations:
        settings = [f"PLATFORM={BOARD}", f"IMPLEMENTATION_PATH={each.primitive}/{each}"]
        status, output = trial.run(
            ["make", *settings, f"bin/{each.stem}_test.bin"], scratch, seconds
        )
        if status:
            raise trial.failure(f"pqm4 cannot build {each}", output)
    for script in SCRIPTS:
        command = [sys.executable, f"{script}.py", "-p", BOARD, scheme]
        status, output = trial.run(command, scratch, seconds)
        for each in implementations:
            if status or not _passed(each, script, output):
                raise trial.failure(f"pqm4's {script}.py did not pass {each}", output)
        print(f"ok      {scheme}: pqm4's {script}.py, on {BOARD}", flush=True)
    for each in implementations:
        check_wipe(scratch, each, seconds)


def check_wipe(tree: Path, implementation: Implementation, seconds: float) -> None:
    """The wipe is sized for our hashing's frames, and the tree's own may be deeper."""
    if not (tree / "mupq/common/fips202.c").exists():
        print(f"skipped {implementation}: the wipe, since the tree has no mupq/common/fips202.c")
        return
    build = Build(common=tree, flags=(f"-D{sources.EXCLUSIVE_BUFFERS}",))
    verdict = findings.check(Target(implementation, build, timeout=seconds))
    if verdict.findings:
        found = "\n".join(map(str, verdict.findings))
        raise Failure(f"{implementation} is not safe on this tree's hashing:\n{found}")
    print(f"ok      {implementation}: `anyring check`, on the tree's hashing", flush=True)


def _passed(implementation: Implementation, script: str, output: str) -> bool:
    if re.search(r"FAILED|Failed!|Traceback", output):
        return False
    if f"{implementation.scheme} - {implementation.name} SUCCESSFUL" in output:
        return True
    # Round3 names only the binary that it runs. Its testvectors.py speaks only by failing.
    ran = rf"Running QEMU: .*{re.escape(implementation.stem)}_{script}\.\w+\n"
    if script == "test":
        ran += r".*\bSuccess\b"
    return bool(re.search(ran, output))
