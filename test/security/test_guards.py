"""What stops a build that would be unsafe: #error, a missing symbol, or a warning."""

import subprocess

import pytest
from checkers import firmware
from matrix import SAMPLED, targets

from anyring import tools, workspace
from anyring.runners.implementations import find

M4 = [tools.CROSS_COMPILER, "-mthumb", "-mcpu=cortex-m4"]
NEON = [tools.AARCH64_COMPILER]
HASWELL = ["-march=haswell", "-maes"]
RV32 = ["clang", "--target=riscv32", "-ffreestanding"]
SERVED = {"m4": M4, "neon": NEON, "avx2": ["gcc", *HASWELL], "ref": [*RV32, "-march=rv32im"]}
REFUSED = {
    "m4": [
        ([*M4, "-mbig-endian"], "little-endian"),
        ([*M4, "-mno-unaligned-access"], "unaligned"),
        ([*M4, "-fPIC", "-msingle-pic-base"], "position-independent"),
        ([*M4[:-1], "-mcpu=cortex-m3"], "DSP"),
        ([*M4[:-1], "-mcpu=cortex-m33+nodsp"], "DSP"),
    ],
    "neon": [([*NEON, "-mbig-endian", "-ffreestanding"], "little-endian"), (["gcc"], "AArch64")],
    "avx2": [
        (["clang", "--target=x86_64-w64-mingw32", "-ffreestanding", *HASWELL], "System V"),
        (["gcc", "-march=x86-64"], "-march=haswell"),
    ],
    "ref": [
        (["clang", "--target=msp430", "-ffreestanding"], "32 bits"),
        ([*RV32, "-march=rv32i"], "multiplier"),
    ],
}


def errors_of(command, source):
    done = subprocess.run([*command, "-E", "-xc", source], capture_output=True, text=True)
    return done.stderr


@pytest.mark.verify("guards")
@targets(quick=SAMPLED)
def test_a_target_that_the_code_cannot_serve_is_refused(target):
    each = find(target)
    assert errors_of(SERVED[each.instruction_set.name], each.directory / "namespace.h") == ""
    for command, cause in REFUSED[each.instruction_set.name]:
        said = errors_of(command, each.directory / "ct.h").splitlines()
        assert cause in next(line for line in said if "error" in line), command


@pytest.mark.verify("guards")
@targets("m4", quick=SAMPLED)
def test_assembly_is_refused_in_the_same_words(target):
    for source in find(target).directory.glob("*.S"):
        command = [*M4, "-mbig-endian", "-c", source, "-o", "/dev/null"]
        assert "little-endian" in subprocess.run(command, capture_output=True, text=True).stderr


def test_derandomised_functions_link_without_a_random_source(tmp_path):
    firmware.export(tmp_path, ["ml-dsa-44/m4stack", "ml-kem-512/m4stack"])
    subprocess.run(
        [*M4, "-Os", "-ffunction-sections", "-fdata-sections", "-c", *tmp_path.glob("*.[cS]")],
        cwd=tmp_path,
        check=True,
    )

    def link(*names):
        roots = [f"-Wl,--require-defined=anyring_{name}" for name in names]
        command = [*M4, "-nostartfiles", "-Wl,--gc-sections,-e0", *roots, *tmp_path.glob("*.o")]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    signing = [f"mldsa44_m4stack_crypto_sign_{n}" for n in ("keypair_derand", "signature_derand")]
    kem = [f"mlkem512_m4stack_crypto_kem_{n}" for n in ("keypair_derand", "enc_derand", "dec")]
    assert link(*signing, *kem).returncode == 0
    assert "anyring_randombytes" in link("mldsa44_m4stack_crypto_sign_signature").stderr


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_an_ignored_result_draws_a_warning(tmp_path, compiler):
    firmware.export(tmp_path, ["ml-dsa-44/ref"])
    for header, call in (
        (tmp_path / "anyring_mldsa44.h", "anyring_mldsa44_verify(b, 1, b, 1, b)"),
        (
            workspace.root() / "lib/anyring.h",
            "anyring_signature_at(0)->verify(b, 1, b, 1, b, 1, b)",
        ),
    ):
        source = f'#include "{header}"\nvoid f(uint8_t *b) {{ {call}; }}'
        command = [compiler, "-c", "-xc", "-", "-o", "/dev/null"]
        done = subprocess.run(command, input=source, capture_output=True, text=True)
        assert done.returncode == 0 and "unused-result" in done.stderr
