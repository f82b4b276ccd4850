"""Runs a macOS arm64 program on Unicorn, with Python in place of the system's library."""

import itertools

import lief
import unicorn
from unicorn import arm64_const as arm64

from anyring.simulator.architecture import TRANSLATION_BYTES

IMPORTS, STACK, AREA_BYTES = 0x1000_0000, 0x2000_0000, 0x40_0000
ARGUMENTS = (arm64.UC_ARM64_REG_X0, arm64.UC_ARM64_REG_X1, arm64.UC_ARM64_REG_X2)
RETURN = bytes.fromhex("c0035fd6")
RESERVED = 0x1818_1818  # Apple keeps x18 for itself

lief.logging.disable()


def output_of(path):
    binary, printed = lief.MachO.parse(str(path)).take(lief.MachO.Header.CPU_TYPE.ARM64), []
    engine = unicorn.Uc(unicorn.UC_ARCH_ARM64, unicorn.UC_MODE_ARM)
    engine.ctl_set_cpu_model(arm64.UC_CPU_ARM64_MAX)  # compilers assume an Apple M1
    engine.ctl_set_tcg_buffer_size(TRANSLATION_BYTES)
    read = engine.mem_read

    def write(address, data):
        engine.mem_write(address, bytes(data))
        return address

    def fputs(address, *_):
        printed.extend(itertools.takewhile(bool, (read(a, 1)[0] for a in itertools.count(address))))

    system = {
        "memcpy": lambda to, source, size: write(to, read(source, size)),
        "memset": lambda to, byte, size: write(to, [byte & 255] * size),
        "memset_pattern16": lambda to, source, size: write(to, (read(source, 16) * size)[:size]),
        "bzero": lambda to, size, _: write(to, size),
        "memcmp": lambda one, other, size: read(one, size) != read(other, size),
        "putc": lambda byte, *_: printed.append(byte & 255),
        "fputs": fputs,
        "getenv": lambda *_: 0,
        "setvbuf": lambda *_: 0,
        "chkstk_darwin": lambda first, *_: first,
    }
    system["memmove"] = system["memcpy"]

    for segment in (each for each in binary.segments if each.name != "__PAGEZERO"):
        engine.mem_map(segment.virtual_address, -(-segment.virtual_size // 4096) * 4096)
        write(segment.virtual_address, segment.content)
    for area in (IMPORTS, STACK):
        engine.mem_map(area, AREA_BYTES)
    for fixup in binary.relocations:
        if isinstance(fixup, lief.MachO.RelocationFixup):
            write(fixup.address, fixup.target.to_bytes(8, "little"))
    names = {}
    for address, binding in zip(itertools.count(IMPORTS, 8), binary.bindings):
        names[write(address, RETURN)] = binding.symbol.name.strip("_").removesuffix("_chk")
        write(binding.address, address.to_bytes(8, "little"))

    def call(_, address, *__):
        assert engine.reg_read(arm64.UC_ARM64_REG_X18) == RESERVED
        result = system[names[address]](*map(engine.reg_read, ARGUMENTS))
        engine.reg_write(ARGUMENTS[0], int(result or 0))

    engine.hook_add(unicorn.UC_HOOK_CODE, call, begin=IMPORTS, end=IMPORTS + AREA_BYTES)
    engine.reg_write(arm64.UC_ARM64_REG_X18, RESERVED)
    engine.reg_write(arm64.UC_ARM64_REG_SP, STACK + AREA_BYTES)
    engine.reg_write(arm64.UC_ARM64_REG_LR, STACK)
    engine.emu_start(binary.entrypoint, STACK, timeout=120 * unicorn.UC_SECOND_SCALE)
    return bytes(printed).decode()
