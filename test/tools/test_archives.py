"""What a user may assume of one implementation's directory and of its objects."""

import shutil
import subprocess

import pytest
from elftools.elf.elffile import ELFFile
from matrix import SAMPLED, scheme_of, targets

from anyring import tools, workspace
from anyring.runners.implementations import find
from anyring.schemes import SCHEMES

M4 = ["-mcpu=cortex-m4", "-mthumb", "-mfloat-abi=hard", "-mfpu=fpv4-sp-d16"]
COMPILERS = {
    "ref": ["gcc", "-pedantic"],
    "avx2": ["gcc", "-march=haswell", "-maes"],
    "neon": [tools.AARCH64_COMPILER, "-march=armv8-a"],
    "m4": [tools.CROSS_COMPILER, *M4],
}
WARNINGS = ["-std=c99", "-O1", "-Wall", "-Wextra", "-Wshadow", "-Warray-parameter=2", "-Werror"]


@targets(quick=f"{SAMPLED}(ref|m4$)|^saber")
def test_a_copy_compiles_alone_into_clean_objects(target, tmp_path):
    implementation = find(target)
    copy = shutil.copytree(implementation.directory, tmp_path / "copy")
    headers = tmp_path / "headers"
    headers.mkdir()
    for header in (workspace.root() / "common").glob("*.h"):
        shutil.copy(header, headers)
    command = [*COMPILERS[implementation.instruction_set.name], *WARNINGS, f"-I{headers}", "-c"]
    subprocess.run([*command, *copy.glob("*.[cS]")], cwd=tmp_path, check=True)

    prefix = SCHEMES[scheme_of(target)].symbol_prefix(implementation.name)
    assert len(list(tmp_path.glob("*.o"))) == len(list(copy.glob("*.[cS]"))) > 0
    for path in tmp_path.glob("*.o"):
        with path.open("rb") as stream:
            elf = ELFFile(stream)
            mutable = [s for s in elf.iter_sections() if s.name in (".data", ".bss")]
            assert not any(section["sh_size"] for section in mutable), path.name
            for symbol in elf.get_section_by_name(".symtab").iter_symbols():
                if symbol["st_shndx"] == "SHN_UNDEF":
                    assert symbol.name not in ("malloc", "calloc", "memcmp")
                elif symbol["st_info"]["bind"] != "STB_LOCAL":
                    assert symbol.name.startswith(prefix)
                    # Newer linkers refuse to call a symbol that has no type.
                    assert symbol["st_info"]["type"] in ("STT_FUNC", "STT_OBJECT"), symbol.name


@pytest.mark.parametrize("folder", ["common/m4", "crypto_*/*/m4*"])
def test_a_second_assembler_accepts_the_assembly(folder, tmp_path):
    root = workspace.root()
    sources = sorted(root.glob(f"{folder}/*.S"))
    assert sources
    command = ["clang", "--target=thumbv7em-none-eabihf", *M4, f"-I{root / 'common'}", "-c"]
    subprocess.run([*command, *sources], cwd=tmp_path, check=True)
