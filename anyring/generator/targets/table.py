"""The targets of `anyring generate`: how each prices a kernel, and how it prints one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from anyring.generator.core.check import Proof
from anyring.generator.core.ir import Compute, Kernel, Load, Loop, Step, Store
from anyring.generator.targets.c.primitives import DIALECTS
from anyring.generator.targets.c.printer import c_source
from anyring.generator.targets.m4.listing import Listing
from anyring.generator.targets.m4.printer import assembly, estimated_cycles


@dataclass(frozen=True)
class Target:
    width: int  # in 32-bit lanes
    price: Callable[[Kernel], int]
    source: Callable[[str, str, Sequence[Proof]], str]  # from a title, a header's name and kernels
    suffix: str
    has_lane_pairs: bool = False  # the 16-bit operations that Toom-Cook and Toeplitz need


def _executed(steps: Sequence[Step]) -> int:
    """An operation counts as its Thumb-2 instructions, and an access or a loop's branch as one."""
    loops = sum(step.count * (_executed(step.body) + 1) for step in steps if isinstance(step, Loop))
    arithmetic = sum(len(step.operation.code) for step in steps if isinstance(step, Compute))
    return loops + arithmetic + sum(isinstance(step, Load | Store) for step in steps)


def _assembly(title: str, header: str, proofs: Sequence[Proof]) -> str:
    return assembly(title, proofs, Listing(title, header=None))


TARGETS = {
    name: Target(each.lanes, lambda k: _executed(k.body), partial(c_source, dialect=each), ".c")
    for name, each in DIALECTS.items()
}
TARGETS["m4"] = Target(1, estimated_cycles, _assembly, ".S", has_lane_pairs=True)
