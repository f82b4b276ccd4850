"""The boot loader of examples/firmware, by the commands on its page."""

import re
import shutil
import sys

import pytest
from checkers import firmware
from matrix import only_in_full
from scripts import output_of

from anyring import workspace

ROOT = workspace.root()
SIGNATURE_BYTES = 3309


def commands_on_the_page():
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/firmware.md").read_text(), re.S)
    [block] = (each for each in blocks if "examples/firmware/vendor.py" in each)
    return block.replace("\\\n", "").splitlines()


def shell(folder, commands, **options):
    """With this checkout's anyring and Python."""
    python = f'"{sys.executable}"'
    tools_here = f'anyring() {{ {python} -m anyring "$@"; }}; python3() {{ {python} "$@"; }}'
    script = "\n".join([f"set -e; {tools_here}; exec </dev/null", *commands])
    command = ("timeout", 600, "bash", "-c", script)
    return output_of(*command, cwd=folder, PYTHONPATH=str(ROOT), **options)


def for_core(command, cpu, float_abi):
    board, flash, _ = firmware.BOARDS[cpu]
    command = command.replace("mps2-an386", board).replace("0x40000", hex(flash + 0x40000))
    return command.replace("-DKEYS", f"-DCPU={cpu} -DFLOAT_ABI={float_abi} -DKEYS")


@pytest.mark.parametrize(
    "core",
    [
        None,
        only_in_full(("cortex-m7", "soft")),
        only_in_full(("cortex-m33", "hard")),
        only_in_full(("cortex-m55", "hard")),
    ],
    ids=str,
)
def test_a_signed_image_boots_and_no_other(tmp_path, core):
    shutil.copytree(firmware.EXAMPLE, tmp_path / "examples/firmware")
    commands = [for_core(each, *core) if core else each for each in commands_on_the_page()]
    printed = shell(tmp_path, commands)
    assert len(re.findall(r"the image is genuine\n[1-9]\d* interrupts", printed)) == 2
    symbols = output_of("arm-none-eabi-nm", "-S", tmp_path / "out/build/boot_prehash")
    address = re.search(r"(\w+) \w+ [TR] vendor_expanded", symbols)[1]
    assert int(address, 16) % 8 == 0 and int(address, 16) < 0x2000_0000, "aligned, and in flash"

    paths = [tmp_path / "out/update.bin", tmp_path / "out/update_prehash.bin"]
    updates = [path.read_bytes() for path in paths]
    for boot, path, own, other in zip(commands[-2:], paths, updates, updates[::-1], strict=True):
        places = (0, SIGNATURE_BYTES, len(own) - 1)
        flipped = [own[:at] + bytes([own[at] ^ 1]) + own[at + 1 :] for at in places]
        for forgery in (*flipped, other):
            path.write_bytes(forgery)
            assert "FORGED" in shell(tmp_path, [boot], succeeds=False)


def test_it_uses_nothing_internal():
    for path in firmware.EXAMPLE.glob("*.*"):
        assert not re.search(r"(import|from) anyring|\.\./", path.read_text()), path
