"""The AVX-512 Keccak, on any CPU: its binary in an interpreter, and its C round a stand-in.

Where the CPU can, it also runs natively: here, in test_hash_instructions.py and in test_install.py.
"""

import hashlib
import re
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from checkers import avx512, firmware, host, memory
from matrix import ON_AVX512, scheme_of, targets

from anyring import platforms, workspace
from anyring.backends import AVX2
from anyring.errors import Failure
from anyring.runners.benchmark import measure
from anyring.runners.build import Build
from anyring.runners.implementations import find
from anyring.runners.platforms import Target
from anyring.schemes import SCHEMES

pytestmark = pytest.mark.skipif(
    platforms.THIS_MACHINE.tuned != AVX2, reason="it needs binutils for x86-64"
)

SOURCE = (workspace.root() / "common/avx2/keccak_permute.S").read_text()
EIGHT_LANES = ("-include", "test/checkers/eight_lanes.h")
NATIVE = ("-mavx512vl",)
ON_KECCAK = "saber|ml-"
# By function: the states that it permutes, and those that its argument has room for.
FORMS = {
    "KeccakF1600_StatePermute": (1, 1),
    "keccak_permute_half": (4, 8),
    "keccak_permute_side_by_side": (8, 8),
}


def check_permutations(folder, source, compiler="gcc"):
    """Two permutations of each state must give two blocks of SHAKE128."""
    (folder / "keccak.S").write_text(source)
    flags = ["-DANYRING_KECCAK_AVX512", "-DANYRING_BACKEND=avx2", f"-I{workspace.root()}/common"]
    command = [compiler, *flags, "-shared", "-nostdlib", "keccak.S", "-o", "keccak.so"]
    subprocess.run(command, cwd=folder, check=True)
    binary = avx512.Binary(folder / "keccak.so")
    for name, (count, room) in FORMS.items():
        texts = [hashlib.shake_256(bytes([i])).digest(167) for i in range(room)]
        before = np.array([np.frombuffer(text + b"\x9f" + bytes(32), "<u8") for text in texts]).T
        states = before.copy()
        for block in range(2):
            cpu = avx512.Machine(binary, states.reshape(-1))
            cpu.run(f"anyring_avx2_{name}")
            for text, state in zip(texts[:count], states.T, strict=False):
                if state[:21].tobytes() != hashlib.shake_128(text).digest(168 * block + 168)[-168:]:
                    raise Failure(f"{name} is wrong")
        assert (states[:, count:] == before[:, count:]).all()
        if cpu.vectors[16:].any() or cpu.vectors[:, 2:].any():
            raise Failure(f"{name} leaves its state in registers that AVX2 does not clear")


@pytest.mark.verify("AVX-512")
@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_the_binary_permutes_in_constant_time_and_clears_its_registers(tmp_path, compiler):
    check_permutations(tmp_path, SOURCE, compiler)


@pytest.mark.parametrize(
    ("sound", "faulty", "finding"),
    [
        ("vprolq zmm30, zmm26, 1", "vprolq zmm30, zmm26, 2", "side_by_side is wrong"),
        ("vpxord xmm24, xmm24, xmm24", "", "leaves its state"),
        ("vzeroupper", "", "leaves its state"),
        ("add rax, 8", "add rax, 8; vmovq rcx, xmm0", "rcx is not modelled"),
        ("test al, al", "vptest xmm0, xmm0", "vptest is not modelled"),
        ("vmovq xmm24, [rdi + 192]", "vmovq xmm24, [rdi + 200]", "outside the state"),
    ],
)
def test_the_interpreter_catches(tmp_path, sound, faulty, finding):
    assert sound in SOURCE
    with pytest.raises(Failure, match=finding):
        check_permutations(tmp_path, SOURCE.replace(sound, faulty))


@pytest.mark.verify("AVX-512")
@targets("avx2", quick="ml-kem-512", only=ON_KECCAK)
@pytest.mark.parametrize(
    "flags",
    [pytest.param(EIGHT_LANES, id="stand-in"), pytest.param(NATIVE, id="native", marks=ON_AVX512)],
)
def test_eight_lanes_give_the_same_answers_and_leave_no_secret(load_kem, make_calls, target, flags):
    calls, wide = make_calls(2), load_kem(target, flags=flags)
    for call in (call for group in calls.values() for call in group[:3]):
        assert call.run(wide) == call.run(load_kem(f"{scheme_of(target)}/ref"))
    build = Build("host", flags=flags)
    memory.host_stack(find(target), SCHEMES[scheme_of(target)], calls, build)


def test_an_exports_stackbytes_counts_the_wider_queue(tmp_path):
    firmware.export(tmp_path, ["ml-dsa-44/avx2"])
    source = '#include "anyring_mldsa44.h"\nchar size[ANYRING_MLDSA44_VERIFY_STACKBYTES];'

    def promised(*flags):
        command = ["gcc", "-O2", "-march=haswell", *flags, "-I.", "-S", "-xc", "-", "-o-"]
        printed = subprocess.check_output(command, input=source, text=True, cwd=tmp_path)
        return int(re.search(r"\.size\s+size, (\d+)", printed)[1])

    assert promised("-mavx512vl") >= promised() + 4 * 1024


@pytest.mark.full
@pytest.mark.verify("AVX-512")
@targets("avx2", only=ON_KECCAK)
def test_eight_lanes_pass_valgrind_and_the_sanitizers_within_the_stack(target):
    build = host.valgrind_build("gcc", "-O3")
    host.valgrind(find(target), replace(build, flags=build.flags + EIGHT_LANES))
    host.sanitizers(find(target), flags=EIGHT_LANES)
    header = (workspace.root() / "lib/anyring.h").read_text()
    depths = measure.stack(Target(find(target), Build("host", flags=EIGHT_LANES)))["stack"]
    assert max(depths.values()) <= int(re.search(r"(\d+) KiB of stack", header)[1]) << 10
