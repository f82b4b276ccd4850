"""Builds a generated multiplier, compares it with big integers, and times it."""

from __future__ import annotations

import random
import statistics
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from platform import machine

from anyring.errors import Failure
from anyring.generator.algebra.products import prove_steps, prove_whole
from anyring.generator.core.bounds import BoundError, Interval, centre
from anyring.generator.core.check import Proof
from anyring.generator.lower.steps import Steps
from anyring.generator.product import Product
from anyring.runners import host, implementations, library
from anyring.runners.build import Build
from anyring.runners.equivalence import prove_binary

BOARD_RAM_BYTES = 112 << 10  # of the simulated STM32F4
_SAVED_REGISTER_BYTES = 360  # at most, with spilled ones
_HOST_RUNS = 101

Operands = tuple[list[int], list[int]]

HOST_CLOCK = '#define _DEFAULT_SOURCE\n#include "host/clock.h"\n'


def exact_product(product: Product, a: Sequence[int], b: Sequence[int]) -> list[int]:
    """By one multiplication of big integers for each term (Kronecker substitution)."""
    ring, q, n = product.ring, product.modulus, product.ring.n
    size = (product.terms * n * q * q).bit_length() // 8 + 1

    def packed(values: Sequence[int]) -> int:
        return int.from_bytes(b"".join((x % q).to_bytes(size, "little") for x in values), "little")

    total = sum(packed(a[k : k + n]) * packed(b[k : k + n]) for k in range(0, len(a), n))
    data = total.to_bytes(2 * n * size, "little")
    sums = [int.from_bytes(data[k : k + size], "little") for k in range(0, len(data), size)]
    for k in reversed(range(n)):
        sums[k] += ring.sign * sums[n + k]
        sums[k + ring.middle] += ring.middle_sign * sums[n + k]
    return [centre(x, q) for x in sums[:n]]


def operands(product: Product, seed: int = 0) -> Iterator[Operands]:
    """Constant and mixed extremes, then random operands."""
    source, n = random.Random(seed), product.ring.n

    def draw(style: str, bound: Interval, weight: int) -> list[int]:
        values = []
        for _ in range(product.terms):
            for is_set in source.sample([True] * weight + [False] * (n - weight), n):
                ends = {"low": [bound.low], "high": [bound.high], "ends": [bound.low, bound.high]}
                values.append(
                    is_set * source.choice(ends.get(style, range(bound.low, bound.high + 1)))
                )
        return values

    for first, second in (("low",) * 2, ("low", "high"), ("ends",) * 2, ("any",) * 2, ("any",) * 2):
        yield (
            draw(first, product.centred, n),
            draw(second, product.second_operand, product.weight or n),
        )


def load(target: str, sources: Mapping[str, str], platform: str | None = None) -> library.Library:
    backend = "ref" if target == "c" else target
    build = Build(platform or library.home_platform(backend))
    return library.load(None, build, backend=backend, sources=sources)


def compare(code: library.Library, name: str, product: Product, seed: int = 0) -> int:
    """Raises Failure at the first wrong coefficient. Returns the modelled cycles, if any."""
    letter, cycles = "h" if product.kind.size == 2 else "i", 0
    for a, b in operands(product, seed):
        out = array(letter, [0] * product.ring.n)
        cycles = code.call(name, out, array(letter, a).tobytes(), array(letter, b).tobytes()).cycles
        _require_product(name, product, a, b, out)
    return cycles


def _require_product(
    name: str, product: Product, a: list[int], b: list[int], out: Iterable[int]
) -> None:
    for index, (got, expected) in enumerate(zip(out, exact_product(product, a, b), strict=True)):
        if got != expected:
            raise Failure(f"{name}: coefficient {index} is {got}, and should be {expected}")


def compare_steps(code: library.Library, steps: Steps, product: Product) -> list[int]:
    """Likewise for a whole sum by steps. Returns the modelled cycles of each step, if any."""
    letter, n, cycles = "h" if product.kind.size == 2 else "i", product.ring.n, dict[str, int]()

    def call(step: Proof, *arguments: object) -> None:
        cycles[step.kernel.name] = code.call(step.kernel.name, *arguments).cycles

    sizes = (step.kernel.arguments[0].buffer.padded_bytes for step in (steps.prepare, steps.first))
    (prepared, total), out = map(bytearray, sizes), array(letter, [0] * n)
    for a, b in operands(product):
        for start in range(0, len(a), n):
            x, y = (array(letter, each[start : start + n]).tobytes() for each in (a, b))
            call(steps.prepare, prepared, y)
            call(steps.add if start else steps.first, total, x, bytes(prepared))
        call(steps.finish, out, total)
        _require_product(steps.finish.kernel.name, product, a, b, out)
    return [cycles.get(step.kernel.name, 0) for step in steps]


def ram_bytes(proof: Proof) -> int:
    arguments = sum(pointer.buffer.padded_bytes for pointer in proof.kernel.arguments)
    return proof.kernel.scratch_bytes + _SAVED_REGISTER_BYTES + arguments


def check(
    product: Product,
    proof: Proof,
    target: str,
    sources: Mapping[str, str],
    steps: Steps | None = None,
) -> Iterator[str]:
    """Says what it finds, a line at a time."""
    name, needed = proof.kernel.name, ram_bytes(proof)
    if target == "m4" and needed > BOARD_RAM_BYTES:
        raise Failure(
            f"cannot check it: with its operands it needs {needed:,} bytes of RAM, and the "
            f"simulated board has {BOARD_RAM_BYTES:,}"
        )
    if target == "avx2" and (missing := implementations.missing_avx2_features()):
        raise Failure(f"cannot check it: this CPU lacks {', '.join(missing)}")
    on_host = target in ("c", "avx2") or (target == "neon" and host.IS_ARM)
    timer = {"anyring_timer.c": _timer(name, product)} if on_host else {}
    code = load(target, {**sources, **timer}, "host" if on_host else None)
    cycles = compare(code, name, product)
    yield "It agrees with big integers, on extreme and on random operands."
    try:
        yield from _prove(product, proof, steps, code if target == "m4" else None)
    except BoundError as error:
        raise Failure(f"cannot prove it: {error}") from None
    if on_host:
        size = product.terms * product.ring.n * product.kind.size
        runs = [code.call("anyring_time", bytearray(size)).value for _ in range(_HOST_RUNS)]
        median = statistics.median_low(runs)
        yield f"{median:,} {host_unit()} on this host, the median of {_HOST_RUNS} runs"
    if target == "c" and needed <= BOARD_RAM_BYTES:
        cycles = compare(load(target, sources, "sim"), name, product)
    if target == "neon" and not on_host:
        yield f"{cycles:,} instructions on an emulated AArch64 core"
    elif cycles:
        yield f"{cycles:,} cycles, modelled for the Cortex-M4"
    yield f"{proof.kernel.scratch_bytes:,} bytes of scratch on the stack"
    if steps:
        prepare, first, add, finish = compare_steps(code, steps, product)
        yield "The steps agree with big integers too."
        if target == "m4":
            size = product.terms
            total = size * (prepare + first + (size - 1) * add + finish)
            yield f"prepare {prepare:,}, first {first:,}, add {add:,}, finish {finish:,} cycles"
            yield f"{total:,} cycles, modelled, for a {size} x {size} matrix times a vector"


def _prove(
    product: Product, proof: Proof, steps: Steps | None, m4_code: library.Library | None
) -> Iterator[str]:
    prove_whole(product, proof)
    if steps:
        prove_steps(product, steps)
    yield "Proved: its operations give the product for all operands, but for a chance under 2^-128."
    if isinstance(m4_code, library.Simulated):
        for each in (proof, *(steps or ())):
            prove_binary(each, m4_code.image, each.kernel.name)
        yield "Proved: the binary stores what those operations store."


def host_unit() -> str:
    return "time-stamp cycles" if machine() == "x86_64" else "nanoseconds"


def _timer(name: str, product: Product) -> str:
    return f"""{HOST_CLOCK}#include "{name}.h"
int anyring_time({product.kind.c_type} *zeros);
int anyring_time({product.kind.c_type} *zeros) {{
    {name}(zeros, zeros, zeros);
    uint64_t anyring_start = anyring_now();
    {name}(zeros, zeros, zeros);
    return (int)(anyring_now() - anyring_start);
}}
"""
