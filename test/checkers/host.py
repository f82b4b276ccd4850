"""Valgrind, the sanitizers, and the scan for divisions."""

import re
import subprocess

from gates.memory import lift_the_limit

from anyring.errors import Failure
from anyring.runners.build import Build

DIVISION = re.compile(r"\t(v?[ius]?div\w*)\s|R_\w+\s+(__(?!cpu_model)\w*(?:div|mod)\w*)")
SANITIZERS = ("-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-O1")
# -R keeps ASan's shadow small: QEMU would use all memory to track a host's address space.
QEMU = ("qemu-aarch64", "-R", "524288M", "-L", "/usr/aarch64-linux-gnu")
EMULATED = ("env", "ASAN_OPTIONS=detect_leaks=0", *QEMU)
# The Cortex-M4 has no sanitizer library, so a finding is an undefined instruction.
TRAPPING = Build(
    flags=("-fsanitize=undefined,bounds-strict", "-fsanitize-undefined-trap-on-error", "-O1")
)


def valgrind_build(compiler, level):
    # Older versions of Valgrind cannot read Clang's DWARF 5.
    flags = (level, "-gdwarf-4", "-DANYRING_DECLASSIFY", "-Imupq/compat")
    return Build("host", compiler=compiler, flags=flags)


def valgrind(implementation, build):
    _exercise(implementation, build, "valgrind", "-q", "--error-exitcode=1")


def sanitizers(implementation, platform="host", flags=()):
    build = Build(platform, compiler="gcc", flags=SANITIZERS + flags, iterations=32)
    # Without a fixed layout, older sanitizers fail to start under newer kernels.
    emulator = EMULATED if platform == "aarch64" else ()
    _exercise(implementation, build, "setarch", "-R", *emulator, preexec_fn=lift_the_limit)


def _exercise(implementation, build, *launcher, **options):
    command = [*launcher, build.program(implementation, "exercise")]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
    if done.returncode or done.stdout.count("OK KEYS") != build.iterations:
        raise Failure(done.stderr[:3000] or done.stdout)


def divisions(implementation, build):
    """There may be none at all, so that nobody has to judge which operands are public."""
    archives = [build.archive(implementation), build.symmetric_archive]
    build.make(archives, implementation)
    objdump = build.binutil("objdump")
    function = ""
    for line in subprocess.check_output([objdump, "-dr", *archives], text=True).splitlines():
        if label := re.fullmatch(r"[0-9a-f]+ <(.*)>:", line):
            function = label[1]
        elif found := DIVISION.search(line):
            raise Failure(f"{found[1] or found[2]} in {function}")
