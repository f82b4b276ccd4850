"""GNU's assembler and Clang's must both take a Cortex-M4 source, and make as much code of it."""

import subprocess
import tempfile
from pathlib import Path

from elftools.elf.elffile import ELFFile

from anyring import tools

M4 = ["-mcpu=cortex-m4", "-mthumb", "-mfloat-abi=hard", "-mfpu=fpv4-sp-d16"]
COMMANDS = ([tools.CROSS_COMPILER, *M4], ["clang", "--target=thumbv7em-none-eabihf", *M4])


def assert_both_agree(text):
    sizes = []
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "code.S"), Path(folder, "code.o")
        source.write_text(text)
        for command in COMMANDS:
            done = subprocess.run([*command, "-c", source, "-o", output], capture_output=True)
            assert done.returncode == 0, f"{command[0]}: {done.stderr.decode()[:2000]}"
            with output.open("rb") as stream:
                sections = ELFFile(stream).iter_sections()
                sizes.append({s.name: s["sh_size"] for s in sections if ".text." in s.name})
    assert sizes[0] == sizes[1] != {}
