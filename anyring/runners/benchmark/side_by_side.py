"""Times an AVX2 scheme's own multipliers beside generated ones, in one run on the host."""

from __future__ import annotations

import statistics
from array import array
from collections.abc import Mapping

from anyring.backends import AVX2
from anyring.errors import Failure
from anyring.generator import planner
from anyring.generator.product import Product, Ring
from anyring.generator.schemes.ntru.m4 import product as ntru_product
from anyring.generator.standalone import kernel_files
from anyring.runners import host, library
from anyring.runners.multiplier import HOST_CLOCK, exact_product, operands
from anyring.runners.platforms import Target
from anyring.schemes import Ntru, Saber

RUNS = 1001

_TIMER = """
int time_NAME(int16_t *result, const int16_t *first, const int16_t *second);
int time_NAME(int16_t *result, const int16_t *first, const int16_t *second) {
    poly out[ROWS] = {0}, a[ROWS] = {0}, b[ROWS] = {0};
    uint64_t start = 0;
    for (int i = 0; i < ROWS; i++) {
        memcpy(&a[i], first + i * DEGREE, 2 * DEGREE);
        memcpy(&b[i], second + i * DEGREE, 2 * DEGREE);
    }
    for (int run = 0; run < 2; run++) { /* the first warms the caches */
        start = anyring_now();
        BODY
    }
    const int ticks = (int)(anyring_now() - start);
    memcpy(result, &out[ROWS - 1], 2 * DEGREE);
    return ticks;
}
"""
# Every row of the matrix is `a`.
_SABER = {
    "own": """
        secret_vector secret;
        residue row[ROWS * TRANSFORMED_SIZE] LINE_ALIGNED;
        for (int k = 0; k < ROWS; k++) {
            ntt_forward(row, b[k].coefficients);
            ntt_expand(secret.expanded + k * EXPANDED_SIZE, row);
        }
        for (int i = 0; i < ROWS; i++) {
            for (int k = 0; k < ROWS; k++) {
                ntt_forward(row + k * TRANSFORMED_SIZE, a[k].coefficients);
            }
            ntt_multiply(row, row, secret.expanded);
            ntt_inverse(out[i].coefficients, row);
        }""",
    "steps": """
        poly_mul_prepared secret[ROWS];
        poly_mul_sum sum;
        for (int k = 0; k < ROWS; k++) {
            poly_mul_prepare(&secret[k], b[k].coefficients);
        }
        for (int i = 0; i < ROWS; i++) {
            poly_mul_first(&sum, a[0].coefficients, &secret[0]);
            for (int k = 1; k < ROWS; k++) {
                poly_mul_add(&sum, a[k].coefficients, &secret[k]);
            }
            poly_mul_finish(out[i].coefficients, &sum);
        }""",
}
_PREPARED = "factor ready; prepare_{0}(&ready, b); multiply_{1}(out, a, &ready);"
_TOEPLITZ = {
    "cycles": _PREPARED.format("small", "small"),
    "big": _PREPARED.format("any", "any"),
    "digits": _PREPARED.format("any", "9_bits"),
}


def _medians(
    target: Target, sources: Mapping[str, str], contenders: Mapping[str, tuple[Product, str]]
) -> dict[str, int]:
    """Each contender is C that leaves this product of a and b in the last of `out`."""
    text = HOST_CLOCK + '#include <string.h>\n#include "backend.h"\n'
    text += "".join(f'#include "{name}"\n' for name in sources if name.endswith(".h"))
    calls = {}
    for name, (product, body) in contenders.items():
        timer = _TIMER.replace("NAME", name).replace("BODY", body)
        text += timer.replace("ROWS", str(product.terms)).replace("DEGREE", str(product.ring.n))
        *_, (a, b) = operands(product)
        calls[name] = array("h", [0] * product.ring.n), array("h", a), array("h", b)
    code = library.load(target.implementation, target.build, sources={**sources, "timers.c": text})
    runs: dict[str, list[int]] = {name: [] for name in calls}
    with host.one_core():
        for _ in range(RUNS):
            for name, arguments in calls.items():
                runs[name].append(code.call(f"time_{name}", *arguments).value)
    for name, (out, *both) in calls.items():
        product = contenders[name][0]
        pairs = zip(out, exact_product(product, *both), strict=True)
        if any((got - expected) % product.modulus for got, expected in pairs):
            raise Failure(f"the multiplier {name} gives a wrong product")
    return {name: statistics.median_low(each) for name, each in runs.items()}


def saber(target: Target, scheme: Saber) -> dict[str, int]:
    """A matrix times a vector, by the scheme's kernels and by those of `generate --steps`."""
    product = Product(Ring(scheme.n, -1), 1 << scheme.q_bits, scheme.mu // 2, terms=scheme.rank)
    steps = planner.choose_steps("poly_mul", product, AVX2.name)
    sources = kernel_files(planner.choose("poly_mul", product, AVX2.name).proof, AVX2.name, steps)
    return _medians(target, sources, {name: (product, body) for name, body in _SABER.items()})


def ntru(target: Target, scheme: Ntru) -> dict[str, dict[str, int]]:
    """By method and by product. The scheme has an NTT for digits, and `generate` the others."""
    products = {
        "cycles": ntru_product(scheme, small=True),
        "big": ntru_product(scheme, small=False),
        "digits": Product(Ring(scheme.n, 1), 4),
    }
    sources, ntts = dict[str, str](), {"digits": "multiply_modulo_4(out, a, b);"}
    for name in ("cycles", "big"):
        sources |= kernel_files(
            planner.choose(f"ntt_{name}", products[name], AVX2.name).proof, AVX2.name
        )
        ntts[name] = f"ntt_{name}(out->centred, a->centred, b->centred);"
    contenders = {
        f"{method}_{name}": (product, bodies[name])
        for method, bodies in (("NTT", ntts), ("Toeplitz", _TOEPLITZ))
        for name, product in products.items()
    }
    ticks = _medians(target, sources, contenders)
    return {m: {name: ticks[f"{m}_{name}"] for name in products} for m in ("NTT", "Toeplitz")}
