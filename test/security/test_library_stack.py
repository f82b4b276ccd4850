"""What anyring.h promises of the stack, measured on the binaries."""

import re

import pytest
from matrix import instruction_set_of, only_in_full

from anyring import workspace
from anyring.runners import implementations, library
from anyring.runners.benchmark import measure
from anyring.runners.build import Build
from anyring.runners.platforms import Target

DEEPEST = "ml-dsa-87/neon"
IN_THE_LIBRARY = [
    str(each) if str(each) == DEEPEST else only_in_full(str(each))
    for each in implementations.own()
    if each.instruction_set.name != "m4"
]


@pytest.mark.verify("stack")
@pytest.mark.parametrize("target", IN_THE_LIBRARY)
def test_no_operation_needs_more_stack_than_the_header_says(target):
    (kibibytes,) = re.findall(
        r"(\d+) KiB of stack", (workspace.root() / "lib/anyring.h").read_text()
    )
    implementation = implementations.find(target)
    if implementation.obstacle:
        pytest.skip(implementation.obstacle)
    build = Build(library.home_platform(instruction_set_of(target)))
    assert (
        max(measure.stack(Target(implementation, build))["stack"].values()) <= int(kibibytes) << 10
    )
