"""A linked program: its bytes, its symbols and its source lines."""

from __future__ import annotations

import subprocess
from bisect import bisect_right
from dataclasses import dataclass
from pathlib import Path

from elftools.elf.constants import P_FLAGS, SH_FLAGS
from elftools.elf.elffile import ELFFile


@dataclass(frozen=True, order=True)
class Function:
    start: int
    end: int
    name: str  # without the suffixes that the compiler gives its clones
    is_global: bool


class Image:
    def __init__(self, path: Path) -> None:
        self.path = path
        with path.open("rb") as stream:
            elf = ELFFile(stream)
            self.is_aarch64: bool = elf["e_machine"] == "EM_AARCH64"
            self.spans = [
                (
                    range(s["p_vaddr"], s["p_vaddr"] + s["p_memsz"]),
                    bool(s["p_flags"] & P_FLAGS.PF_W),
                )
                for s in elf.iter_segments("PT_LOAD")
            ]
            # The C library picks its memcpy at start-up: a slot, and the function that fills it.
            table = elf.get_section_by_name(".rela.plt")
            choices = table.iter_relocations() if table else ()
            self.resolvers: dict[int, int] = {r["r_offset"]: r["r_addend"] for r in choices}
            segments = [s for s in elf.iter_segments("PT_LOAD") if s["p_filesz"]]
            self.stored: dict[int, bytes] = {s["p_paddr"]: s.data() for s in segments}
            self.running: dict[int, bytes] = {s["p_vaddr"]: s.data() for s in segments}
            sections = [s for s in elf.iter_sections() if s["sh_flags"] & SH_FLAGS.SHF_ALLOC]
            writable = [s for s in sections if s["sh_flags"] & SH_FLAGS.SHF_WRITE]
            self.flash: int = sum(s["sh_size"] for s in sections if s["sh_type"] != "SHT_NOBITS")
            self.static_ram: int = sum(s["sh_size"] for s in writable)
            text = [s for s in sections if s["sh_flags"] & SH_FLAGS.SHF_EXECINSTR]
            self.code = range(text[0]["sh_addr"], text[-1]["sh_addr"] + text[-1]["sh_size"])
            symbols = [s for s in elf.get_section_by_name(".symtab").iter_symbols() if s.name]
        self.symbols: dict[str, int] = {s.name: s["st_value"] for s in symbols}
        # Other people's assembly may leave its entry points without a type.
        entries = {
            symbol["st_value"] & ~1: symbol
            for symbol in symbols
            if symbol["st_value"] in self.code
            and (symbol["st_info"]["type"], symbol["st_info"]["bind"])
            != ("STT_NOTYPE", "STB_LOCAL")
            and symbol["st_info"]["type"] in ("STT_FUNC", "STT_NOTYPE")
        }
        self._starts = sorted(entries)
        self.functions = [
            Function(
                start,
                end,
                entries[start].name.partition(".")[0],
                entries[start]["st_info"]["bind"] == "STB_GLOBAL",
            )
            for start, end in zip(self._starts, [*self._starts[1:], self.code.stop], strict=True)
        ]

    def function_at(self, address: int) -> str:
        index = bisect_right(self._starts, address) - 1
        return self.functions[index].name if index >= 0 else f"{address:#010x}"

    def named(self, name: str) -> list[Function]:
        """The functions of this name, whatever namespace has been put before it."""
        return [f for f in self.functions if f.name == name or f.name.endswith(f"_{name}")]

    def source_lines(self, addresses: list[int]) -> list[str]:
        """file:line for each address, or "" where it is not known."""
        prefix = "aarch64-linux-gnu" if self.is_aarch64 else "arm-none-eabi"
        command = [f"{prefix}-addr2line", "-se", str(self.path), *map(hex, addresses)]
        lines = subprocess.run(command, capture_output=True, text=True, check=False).stdout
        found = ["" if "?" in line else line.split()[0] for line in lines.splitlines()]
        return found or [""] * len(addresses)

    def describe(self, address: int) -> str:
        line = self.source_lines([address])[0]
        return self.function_at(address) + (f" ({line})" if line else "")
