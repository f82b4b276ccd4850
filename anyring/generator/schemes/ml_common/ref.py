"""The standard's transform, and its twiddles for the portable code."""

from __future__ import annotations

from anyring.generator.core.bounds import centre
from anyring.generator.core.header import c_array, c_header
from anyring.generator.plan.transform import Transform, halving
from anyring.schemes import ModuleLattice


def transform(scheme: ModuleLattice) -> Transform:
    return Transform(halving(scheme.n, scheme.layers), scheme.q, scheme.root)


def files(scheme: ModuleLattice) -> dict[str, str]:
    plan, q, radix = transform(scheme), scheme.q, 1 << scheme.coefficient_bits
    roots = [1, *(plan.power(e) for level in plan.exponents[1:] for e in level[::2])]
    scale = centre(radix * radix * pow(plan.shape.leaves, -1, q), q)
    lines = [
        '#include "ring.h"',
        "",
        f"#define INVERSE_SCALE ({scale}) /* R^2 / 2^ML_LAYERS */",
        "",
        f"/* 1, then each block's twiddle, layer by layer: powers of {scheme.root}, times R. */",
        c_array("coefficient roots[]", (centre(root * radix, q) for root in roots)),
    ]
    return {"roots.h": c_header("roots.h", lines)}
