"""Builds an export with any compiler and flags, and runs each of its operations under QEMU."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from anyring import tools, workspace
from anyring.runners.export import plain
from anyring.runners.implementations import find
from anyring.runners.transaction import Transaction
from anyring.schemes import SCHEMES

EXAMPLE = workspace.root() / "examples/firmware"
# QEMU's board for each core, with the starts of its flash and its RAM.
BOARDS = {
    "cortex-m4": ("mps2-an386", 0, 0x2000_0000),
    "cortex-m7": ("mps2-an500", 0, 0x2000_0000),
    "cortex-m33": ("mps2-an505", 0x1000_0000, 0x3800_0000),
    "cortex-m55": ("mps3-an547", 0, 0x2000_0000),
}
DRIVER = """
#include "board.h"
#include "randombytes.h"

uint8_t pk[4096], sk[8192], out[8192], secret[64], again[64];
size_t length;
static uint32_t state;

int anyring_randombytes(uint8_t *bytes, size_t count) {
    while (count--) *bytes++ = (state = state * 1664525 + 1013904223) >> 24;
    return 0;
}

static uint32_t checksum(uint32_t sum, const uint8_t *bytes, size_t count) {
    while (count--) sum = (sum ^ *bytes++) * 16777619;
    return sum;
}

/* Prints the status, the outputs, the depth, its promise, and the depth of what is unwiped. */
#define RUN(name, promise, call) do { \\
    paint_stack(); \\
    uint32_t status = call; \\
    const uint8_t *deepest = deepest_byte(), *dirty = deepest, *top = stack_pointer(); \\
    while (!*dirty) dirty++; \\
    uint32_t sum = checksum(checksum(0, sk, sizeof sk), out, sizeof out); \\
    uint32_t words[] = {status, checksum(sum, again, 64), top - deepest, promise, top - dirty}; \\
    print(name); \\
    for (int i = 0; i < 5; i++) print(" "), print_number(words[i]); \\
    print("\\n"); \\
} while (0)
"""
CALLS = {
    "crypto_kem": {
        "keypair": "keypair(pk, sk)",
        "enc": "enc(out, secret, pk)",
        "dec": "dec(again, out, sk)",
    },
    "crypto_sign": {
        "keypair": "keypair(pk, sk)",
        "sign": "signature(out, &length, secret, 32, sk)",
        "verify": "verify(out, length, secret, 32, pk)",
    },
}


@dataclass(frozen=True)
class Run:
    status: int
    outputs: int
    depth: int
    promise: int
    unwiped: int  # the depth of the deepest byte that is not zero


def export(folder, names):
    Transaction(folder, plain.files([find(name) for name in names]), force=False).commit()


def qemu(cpu, image):
    command = [
        "qemu-system-arm",
        "-M",
        BOARDS[cpu][0],
        "-nographic",
        "-semihosting",
        "-kernel",
        image,
    ]
    return subprocess.run(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=600,
    )


def compiler_command(compiler):
    if compiler == "gcc":
        return [tools.CROSS_COMPILER]
    query = [tools.CROSS_COMPILER, "-xc", "-M", "-include", "string.h", os.devnull]
    headers = subprocess.check_output(query, text=True).split()
    newlib = next(Path(name).parent for name in headers if name.endswith("/string.h"))
    return ["clang", "--target=arm-none-eabi", "-fshort-enums", f"-isystem{newlib}"]


def run(folder, names, compiler, cpu, float_abi, *options):
    """By "implementation operation". Any source file that is in the folder already joins in."""
    export(folder, names)
    lines, steps = [DRIVER], []
    for name in names:
        scheme = SCHEMES[find(name).scheme]
        prefix = f"anyring_{scheme.identifier}"
        lines.append(f'#include "{prefix}.h"')
        for operation, call in CALLS[scheme.primitive].items():
            promise = f"{prefix}_{operation}_STACKBYTES".upper()
            lines.append(f'_Static_assert({promise} <= {prefix.upper()}_STACKBYTES, "");')
            steps.append(f'RUN("{name} {operation}", {promise}, {prefix}_{call});')
    (folder / "driver.c").write_text("\n".join([*lines, "int main(void) {", *steps, "return 0; }"]))

    target = [f"-mcpu={cpu}", "-mthumb", f"-mfloat-abi={float_abi}"]
    flags = [*target, *options, "-ffunction-sections", "-Wall", "-Werror", f"-I{EXAMPLE}", "-c"]
    command = [*compiler_command(compiler), *flags]
    sources = [*folder.glob("*.[cS]"), EXAMPLE / "board.c"]
    subprocess.run([*command, *sources], cwd=folder, check=True)
    _, flash, ram = BOARDS[cpu]
    memory = f"-Wl,--defsym=flash_start={flash},--defsym=ram_start={ram},--defsym=ram_bytes=192K"
    linking = [
        "-nostartfiles",
        "-Wl,--gc-sections,-z,noexecstack",
        memory,
        "-Wl,--defsym=flash_bytes=512K",
        f"-T{EXAMPLE}/memory.ld",
    ]
    image = folder / "firmware"
    subprocess.run(
        [tools.CROSS_COMPILER, *target, *linking, *folder.glob("*.o"), "-o", image], check=True
    )
    done = qemu(cpu, image)
    assert done.returncode == 0, done.stdout
    rows = [line.split() for line in done.stdout.splitlines()]
    return {" ".join(row[:2]): Run(*map(int, row[2:])) for row in rows}
