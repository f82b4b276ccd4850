"""Scott's comparison of naive, constant-time and lazy NTTs, with the generator's C as the last."""

from __future__ import annotations

import random
import statistics
from array import array
from collections import defaultdict

from anyring import workspace
from anyring.errors import Failure
from anyring.generator.core.bounds import Interval
from anyring.generator.core.check import check
from anyring.generator.core.integers import WORD
from anyring.generator.core.ir import S32, Builder
from anyring.generator.lower.ntt import Ntt
from anyring.generator.plan.transform import Shape, Transform
from anyring.generator.targets.c.printer import c_source
from anyring.platforms import HOST
from anyring.runners import multiplier
from anyring.table import markdown

DIRECTIONS = ("forward", "inverse")
METHODS = ("naive", "constant", "lazy")
# "A Note on the Implementation of the Number Theoretic Transform", table 2: cycles on an Intel i5
# of the three methods, forward and then inverse. It gives none for the Fermat prime.
PAPER: dict[tuple[int, int], tuple[tuple[int, ...], ...]] = {
    (12289, 1024): ((70327, 47017, 34300), (46997, 42424, 35110)),
    (8383489, 512): ((37455, 21891, 15863), (23350, 19587, 16703)),
    (16760833, 1024): ((71800, 47392, 35165), (51446, 43160, 37655)),
    (65537, 1024): ((), ()),
}
_HOST_ROUNDS = 201
# The same for every method. Vectors would measure the compiler, and not the reductions.
_NO_VECTORS = '#if !defined(__clang__)\n#pragma GCC optimize("no-tree-vectorize")\n#endif\n'

Costs = dict[tuple[str, str], int]  # by direction and method


def _lazy_source(plan: Transform) -> str:
    n, q = plan.shape.length, plan.modulus
    code = Builder("lazy_forward", "The forward transform.")
    Ntt(code, plan).forward(code.argument("x", S32, n, Interval(0, q - 1)))
    proofs = [check(code.kernel)]
    code = Builder("lazy_inverse", "The inverse transform.")
    Ntt(code, plan, pow(WORD, -1, q)).inverse(code.argument("x", S32, n, Interval(0, q - 1)))
    return c_source("Lazy reduction.", "stdint.h", [*proofs, check(code.kernel)])


def _roots(plan: Transform, direction: str, method: str) -> bytes:
    q, sign = plan.modulus, 1 if direction == "forward" else -1
    roots = [1, *(plan.power(sign * e) for level in plan.exponents[1:] for e in level[::2])]
    if direction == "inverse":
        roots[:2] = (root * pow(plan.shape.length, -1, q) for root in roots[:2])
    return array("I", (root * WORD ** (method == "constant") % q for root in roots)).tobytes()


def _sources(plan: Transform, timed: bool) -> dict[str, str]:
    folder, q = workspace.root() / "benchmarks/lazy", plan.modulus
    settings = {"MODULUS": q, "DEGREE": plan.shape.length, "NEGATED_INVERSE": pow(-q, -1, WORD)}
    macros = "".join(f"#define {name} {value}U\n" for name, value in settings.items())
    sources = {
        "baselines.h": macros + (folder / "baselines.h").read_text(),
        "baselines.c": _NO_VECTORS + (folder / "baselines.c").read_text(),
        "lazy.c": _NO_VECTORS + _lazy_source(plan),
    }
    timers = [multiplier.HOST_CLOCK]
    for name in (f"{method}_{direction}" for method in METHODS for direction in DIRECTIONS):
        parameters, arguments = (
            ("void *", "x") if "lazy" in name else ("void *, void *", "x, roots")
        )
        timers.append(
            f"void {name}({parameters});\nint time_{name}(void *x, void *roots) {{\n"
            f"    uint64_t start = anyring_now();\n    (void)roots, {name}({arguments});\n"
            "    return (int)(anyring_now() - start);\n}\n"
        )
    return sources | ({"timers.c": "".join(timers)} if timed else {})


def measure(q: int, n: int, platform: str) -> Costs:
    """Every run also checks that the three methods agree."""
    layers = n.bit_length() - 1
    pairs = ((2, 2),) * (layers // 2)
    passes = ((2,), *pairs) if layers % 2 else pairs
    plan, on_host = Transform(Shape(n, True, passes, unroll=4), q), platform == HOST.name
    code = multiplier.load("c", _sources(plan, on_host), platform)
    source = random.Random(q)
    inputs = [source.randrange(q) for _ in range(n)]
    roots = {(d, m): _roots(plan, d, m) for d in DIRECTIONS for m in METHODS}
    samples: dict[tuple[str, str], list[int]] = defaultdict(list)
    for _ in range(_HOST_ROUNDS if on_host else 1):
        for direction in DIRECTIONS:
            results = set()
            for method in METHODS:
                x, name = array("i", inputs), f"{method}_{direction}"
                result = code.call(f"time_{name}" if on_host else name, x, roots[direction, method])
                samples[direction, method].append(result.value if on_host else result.cycles)
                results.add(tuple(value % q for value in x))
            if len(results) > 1:
                raise Failure(f"the {direction} transforms modulo {q} disagree")
    return {key: statistics.median_low(values) for key, values in samples.items()}


def table(platform: str) -> str:
    rows: list[list[object]] = []
    for (q, n), published in PAPER.items():
        costs = measure(q, n, platform)
        for direction, theirs in zip(DIRECTIONS, published, strict=True):
            ours = [costs[direction, method] for method in METHODS]
            ratios = (
                " / ".join(f"{x / each[-1]:.2f}" for x in each[:-1]) for each in (ours, theirs)
            )
            rows.append([f"{q}, {n}", direction, *ours, *ratios])
    headers = [
        "q, n",
        "NTT",
        "naive",
        "constant-time",
        "lazy",
        "the first two over lazy",
        "in the paper",
    ]
    unit = (
        f"Median {multiplier.host_unit()} on this host, of {_HOST_ROUNDS} runs"
        if platform == HOST.name
        else "Modelled Cortex-M4 cycles, of 1 run"
    )
    return f"{unit}:\n\n{markdown(headers, rows, labels=2)}\n"
