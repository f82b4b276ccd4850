"""No secret is left in a register, from where it would reach the stack. test_small_cores.py has the
Cortex-M and RV32."""

import shutil
import subprocess
from pathlib import Path

import pytest
from checkers import firmware, traces
from matrix import ON_AVX512, SAMPLED, targets

from anyring.runners.implementations import find

PROGRAM = Path(traces.__file__).with_name("lazy_binding.c")


def stacks_differ(folder, target, compiler="gcc"):
    """A shared library whose every call is bound lazily, its own among them."""
    flags = ["-O2", *find(target).instruction_set.flags, "-Wl,-z,lazy"]
    sources = list(folder.glob("*.[cS]"))
    library = [compiler, *flags, "-fPIC", "-shared", *sources, "-o", folder / "libscheme.so"]
    subprocess.run(library, check=True)
    shutil.copy(PROGRAM, folder)
    program = [compiler, *flags, "-rdynamic", PROGRAM.name, folder / "libscheme.so", "-o", "user"]
    subprocess.run(program, cwd=folder, check=True)
    stacks = {subprocess.check_output(["setarch", "-R", folder / "user", seed]) for seed in "abc"}
    return len(stacks) > 1


@pytest.mark.verify("registers")
@targets("ref", "avx2", quick="ml-kem-512")
def test_the_dynamic_linker_finds_no_secret_to_save(tmp_path, target):
    firmware.export(tmp_path, [target])
    assert not stacks_differ(tmp_path, target)


def test_it_would_without_the_clearing(tmp_path):
    firmware.export(tmp_path, ["ml-kem-512/ref"])
    header = tmp_path / "wipe.h"
    header.write_text(header.read_text().replace("ct_clear_registers();", ""))
    assert stacks_differ(tmp_path, "ml-kem-512/ref")


@pytest.mark.verify("registers")
@targets("neon", quick=SAMPLED)
def test_aarch64_registers_are_left_the_same_for_every_secret(load_kem, make_calls, target):
    kem = load_kem(target, checked=False)
    core = kem.library.caller.core
    names = [*(f"x{i}" for i in range(19)), *(f"q{i}" for i in range(32)), "nzcv"]
    for operation, group in make_calls(2).items():
        left = {(call.run(kem), tuple(map(core.read, names)))[1] for call in group[:2]}
        assert len(left) == 1, operation


def test_the_registers_of_avx512_are_cleared_where_the_cpu_has_them():
    """This reads the code, so that a CPU without AVX-512 checks it too."""
    source = find("saber/ref").directory / "registers.c"
    code = subprocess.check_output(["gcc", "-O2", "-S", source, "-o-"], text=True)
    assert "__cpu_model" in code and "30,31" in code and "vpxord" in code


@ON_AVX512
@pytest.mark.parametrize(
    ("sound", "changed", "status"), [("", "", 0), ("30,31", "30", 1), ("kxorw", "korw", 1)]
)
def test_a_cpu_with_avx512_finds_them_cleared(tmp_path, sound, changed, status):
    folder = find("saber/ref").directory
    source = (folder / "registers.c").read_text()
    assert sound in source
    (tmp_path / "registers.c").write_text(source.replace(sound, changed))
    program = PROGRAM.with_name("avx512_registers.c")
    subprocess.run(["gcc", "-O2", f"-I{folder}", program, "registers.c"], cwd=tmp_path, check=True)
    assert subprocess.run([tmp_path / "a.out"], check=False).returncode == status
