"""Our assembly can be unwound at every instruction, and keeps a program's protections on."""

import platform
import subprocess
from pathlib import Path

import pytest
import toy
import unicorn
from checkers import secrets, signer
from elftools.dwarf.callframe import FDE
from elftools.elf.elffile import ELFFile
from matrix import scheme_of, targets

from anyring import tools, workspace
from anyring.generator.targets.m4.listing import Listing
from anyring.runners import library
from anyring.runners.build import Build
from anyring.runners.implementations import find
from anyring.schemes import SCHEMES

COMMON = workspace.root() / "common"
PROTECTED = "-mbranch-protection=standard"
ON_X86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="needs x86-64")
# By DWARF's numbers: the registers that a callee must preserve, and the return address.
PRESERVED = {
    False: {**{n: f"r{n}" for n in range(4, 12)}, 14: "lr"},
    True: {**{n: f"x{n}" for n in range(19, 30)}, 30: "lr"},
}
DOUBLES = {False: 256, True: 64}  # the number of d0


class Unwinder:
    """Compares what the tables say with what each assembly function was really entered with."""

    def __init__(self, loaded):
        self.core, self.checked, self.wrong, self.entries = loaded.caller.core, set(), set(), {}
        image = loaded.image
        self.registers = PRESERVED[image.is_aarch64] | {
            DOUBLES[image.is_aarch64] + n: f"d{n}" for n in range(8, 16)
        }
        with image.path.open("rb") as stream:
            dwarf = ELFFile(stream).get_dwarf_info()
            entries = dwarf.EH_CFI_entries() if image.is_aarch64 else dwarf.CFI_entries()
            self.tables = {e["initial_location"]: e for e in entries if isinstance(e, FDE)}
        places = image.places(function.start for function in image.functions)
        for function in image.functions:
            if places[function.start][0].file.endswith(".S") and function.name.startswith(
                ("anyring", "planted")
            ):
                span = function.start, function.start + function.size - 1
                self.core.engine.hook_add(unicorn.UC_HOOK_CODE, self._step, function, *span)

    def _step(self, _, address, __, function):
        if address == function.start:
            self.entries[function] = {
                n: self.core.read(n) for n in ("sp", *self.registers.values())
            }
        if address not in self.checked:
            self.checked.add(address)
            if (
                function.start not in self.tables
                or self._unwound(function, address) != self.entries[function]
            ):
                self.wrong.add(function.name)

    def _unwound(self, function, address):
        rows = self.tables[function.start].get_decoded().table
        row = [row for row in rows if row["pc"] <= address][-1]
        found = {"sp": self.core.read("sp") + row["cfa"].offset}
        for number, name in self.registers.items():
            if number in row and row[number].type == "OFFSET":
                size = 8 if name.startswith("d") else self.core.architecture.word_bytes
                saved = self.core.engine.mem_read(found["sp"] + row[number].arg, size)
                found[name] = int.from_bytes(saved, "little")
            else:
                found[name] = self.core.read(name)
        return found


@pytest.mark.parametrize(
    ("backend", "build"), [("m4", None), ("m4", Build(flags=("-mfloat-abi=soft",))), ("neon", None)]
)
def test_each_instruction_of_the_hashing_can_be_unwound(backend, build):
    loaded = library.load(None, build, backend=backend, checked=False)
    unwinder = Unwinder(loaded)
    loaded.call("shake128", bytearray(200), 200, bytes(200), 200)
    loaded.call("sha256", bytearray(32), b"", 0)
    for name in filter(loaded.has, ("keccak_permute_half", "keccak_permute_side_by_side")):
        loaded.call(name, bytearray(800))
    assert len(unwinder.entries) >= (2 if backend == "neon" else 3) and not unwinder.wrong


@pytest.mark.full
@pytest.mark.verify("calling convention")
@targets("m4")
def test_each_instruction_of_a_scheme_can_be_unwound(target):
    loaded = library.load(find(target), checked=False)
    unwinder = Unwinder(loaded)
    scheme = signer.wrap(loaded, SCHEMES[scheme_of(target)])
    pk, sk = secrets.Call("").run(scheme)
    if isinstance(scheme, signer.Signer):
        signer.Signing("", sk=sk).run(scheme)
    else:
        secrets.Call("", ct=secrets.Call("", pk=pk).run(scheme)[0], sk=sk).run(scheme)
    assert unwinder.checked and not unwinder.wrong


@pytest.mark.parametrize("directives", ["", ".cfi_sections .debug_frame; .cfi_startproc"])
def test_a_missing_or_wrong_table_is_caught(directives):
    body = f"{directives}; push {{r4, lr}}; nop; pop {{r4, pc}}; {directives and '.cfi_endproc'}"
    sound = toy.assembly(".cfi_sections .debug_frame; .cfi_startproc; bx lr; .cfi_endproc", "other")
    sources = {"planted.S": toy.assembly(body, "planted"), "other.S": sound}
    loaded = library.load(backend="m4", sources=sources, checked=False)
    unwinder = Unwinder(loaded)
    loaded.call("planted")
    assert unwinder.wrong == {"planted"}


def test_a_listing_refuses_what_it_cannot_describe():
    with pytest.raises(ValueError, match="how this moves sp"):
        Listing("").emit("mov sp, r7")


@ON_X86
@pytest.mark.skipif(bool(find("saber/avx2").obstacle), reason="needs AVX2")
def test_each_x86_instruction_can_be_unwound(tmp_path):
    sources = [Path(__file__).parents[1] / "checkers/unwinding.c", COMMON / "avx2/keccak_permute.S"]
    flags = [
        "-O1",
        "-fno-omit-frame-pointer",
        "-mno-red-zone",
        f"-I{COMMON}",
        "-DANYRING_BACKEND=avx2",
    ]
    subprocess.run(["gcc", *flags, *sources, "-o", tmp_path / "program"], check=True)
    steps, arrivals = map(int, subprocess.check_output([tmp_path / "program"]).split())
    assert steps == arrivals > 9000


@pytest.mark.parametrize(
    ("folder", "command", "features", "landing"),
    [
        pytest.param("avx2", ["gcc"], "IBT, SHSTK", "f30f1efa", marks=ON_X86),
        pytest.param("avx2", ["clang"], "IBT, SHSTK", "f30f1efa", marks=ON_X86),
        ("neon", [tools.AARCH64_COMPILER, PROTECTED], "BTI, PAC", "3f2303d5"),
        ("neon", ["clang", "--target=aarch64-linux-gnu", PROTECTED], "BTI, PAC", "3f2303d5"),
    ],
)
def test_each_file_has_the_note_and_each_function_a_landing_pad(
    tmp_path, folder, command, features, landing
):
    root = workspace.root()
    sources = [*COMMON.glob(f"{folder}/*.S"), *root.glob(f"crypto_*/*/{folder}/*.S")]
    assert sources
    for source in sources:
        path = tmp_path / "code.o"
        subprocess.run([*command, f"-I{COMMON}", "-c", source, "-o", path], check=True)
        assert features in subprocess.check_output(["readelf", "-n", path], text=True)
        with path.open("rb") as stream:
            code = [
                s.data() for s in ELFFile(stream).iter_sections() if s.name.startswith(".text.")
            ]
        assert code and {data[:4].hex() for data in code} == {landing}
