"""The targets of `anyring generate`: what lanes each has, how it prices a kernel, and its files."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from anyring.generator.core.check import Proof
from anyring.generator.core.ir import Kernel, executed
from anyring.generator.core.lanes import LaneArithmetic
from anyring.generator.targets import intrinsics
from anyring.generator.targets.avx2 import operations as avx2
from anyring.generator.targets.c.printer import c_source
from anyring.generator.targets.m4.listing import Listing
from anyring.generator.targets.m4.printer import assembly, estimated_cycles
from anyring.generator.targets.neon import operations as neon
from anyring.generator.targets.shared_text import shared_text

# From a title, the stem of the files' names, the kernels and whether they wipe.
Printer = Callable[[str, str, Sequence[Proof], bool], dict[str, str]]


@dataclass(frozen=True)
class KernelTarget:
    price: Callable[[Kernel], int]
    files: Printer
    lanes: Sequence[LaneArithmetic] = ()  # of its vectors. Without any, it works on words
    has_lane_pairs: bool = False  # two 16-bit lanes in a word


def _instructions(kernel: Kernel) -> int:
    return executed(kernel.body)


def _in_c(source: Callable[..., str]) -> Printer:
    return lambda title, stem, proofs, wipes: {
        f"{stem}.c": source(title, f"{stem}.h", proofs, wipes=wipes)
    }


def _in_assembly(title: str, stem: str, proofs: Sequence[Proof], wipes: bool) -> dict[str, str]:
    listing = Listing(title, header=None)
    listing.directive(shared_text("base/m4/instruction_set.h"))
    return assembly(title, proofs, stem, listing, wipes)


_AVX2 = partial(intrinsics.standalone_source, avx2.PREAMBLE, avx2.MACROS)
_NEON = partial(intrinsics.standalone_source, neon.PREAMBLE, neon.MACROS)
TARGETS = {
    "c": KernelTarget(_instructions, _in_c(c_source)),
    "avx2": KernelTarget(_instructions, _in_c(_AVX2), (avx2.LANES_16, avx2.LANES_32)),
    "neon": KernelTarget(_instructions, _in_c(_NEON), (neon.LANES_16, neon.LANES_32)),
    "m4": KernelTarget(estimated_cycles, _in_assembly, has_lane_pairs=True),
}
