"""Timing on the host, whose speed drifts: the contenders take short turns on one core."""

from __future__ import annotations

import statistics
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from anyring.runners import host
from anyring.runners.benchmark.entries import Entry
from anyring.runners.benchmark.measure import (
    Samples,
    by_operation,
    expanded_timings,
    numbers,
    timings,
    used_kernels,
)
from anyring.runners.platforms import Target

PROGRAMS = ("speed", "expanded", "kernels")
TURNS = 30
RUNS_IN_A_TURN = 20  # at the least, after one that warms the caches


def median_of_each_case(runs: list[int]) -> list[int]:
    """Every turn has the same cases. One interruption would spoil a plain mean of all the runs."""
    cases = len(runs) // TURNS
    return [statistics.median_low(runs[case::cases]) for case in range(cases)]


def measure(plan: Sequence[tuple[Target, str]]) -> Iterator[tuple[Target, Entry]]:
    """`plan` pairs each target with one of PROGRAMS."""
    contenders = []
    for target, program in plan:
        iterations = 1 + max(target.build.iterations, RUNS_IN_A_TURN)
        longer = replace(target, build=replace(target.build, iterations=iterations))
        samples: Samples = defaultdict(list)
        contenders.append((longer, program, longer.image(program), samples))
        print(f"built    {target}: {program}", file=sys.stderr)
    with host.one_core():
        for turn in range(1, TURNS + 1):
            for target, program, image, samples in contenders:
                output = target.execute(image, program)
                found = by_operation(target, output) if program == "speed" else numbers(output)
                for name, runs in found.items():
                    samples[name] += runs[1:]
            if turn % 10 == 0:
                print(f"timed    {turn} of {TURNS} turns", file=sys.stderr)
    for target, program, _, samples in contenders:
        if program != "kernels" and target.implementation.primitive == "crypto_sign":
            samples = {name: median_of_each_case(runs) for name, runs in samples.items()}
        if program == "expanded":
            yield target, expanded_timings(target, samples)
        else:
            yield target, timings(target, {program: used_kernels(target, samples)})
